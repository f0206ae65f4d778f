// What a line of code looks like, for the things that a sentence may rule out in more than one way.

export const ANY_TYPE = /(?:[:<|=,]|\bas)\s*any\s*(?:[,;)>=|[\]{}]|$)/;
export const UNSAFE_RUST = /\bunsafe\s*(?:\{|fn\b|impl\b)/;
export const SKIPPED_TEST =
  /\b(?:it|test|describe)\.skip\(|@pytest\.mark\.skip\b|#\[ignore\b|@Disabled\b|\(Skip = |\bmarkTestSkipped\(|\bt\.Skip\(.*(?:fail|flak|broken)/;
export const SLEEP = /\b[sS]leep[( ]\s*[\w(]|new Promise\(.*setTimeout\(|\bTask\.Delay\(/;
