// What a line of code looks like, for the things that a sentence may rule out in more than one way.

export const ANY_TYPE = /(?:[:<|=,]|=>|\bas)\s*any\s*(?:[,;)>=|[\]{}]|as |$)/;
// The build escapes other characters than ASCII in a way that RE2 cannot read, so this pattern is a string.
export const EMOJI = '[🌀-🫶✅❌✨⚡♻⬆⬇⭐⏪➕➖⚠]';
export const UNSAFE_RUST = /\bunsafe\s*(?:\{|fn\b|impl\b)/;
export const SKIPPED_TEST =
  /\b(?:it|test|describe)\.skip\(|@pytest\.mark\.skip\b|#\[ignore\b|@Disabled\b|\(Skip = |\bmarkTestSkipped\(|\bt\.Skip\(.*(?:fail|flak|broken)/;
/** A method of a clock that a test has made is no real sleep. */
export const SLEEP =
  /(?:^|[^\w.]|\b(?:time|asyncio|anyio|trio|Thread|Task|Process|Kernel|Bun|[A-Z]+SECONDS|SECONDS)\.)[sS]leep(?:\(\s*[\w(]| +(?:[\d(A-Z]|[\w.]+\s*$))|new Promise\(.*setTimeout\(|\bTask\.Delay\(/;
