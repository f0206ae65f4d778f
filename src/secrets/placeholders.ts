// Tells what documentation writes in place of a secret from a secret. A random key must practically never pass for one.

const SAYS_SO = /example|placeholder|redacted|changeme|replaceme/i;
const FILLER_WORDS =
  /your|here|goes|this|token|secret|access|dummy|fake|sample|test|real|insert|replace|api|key|[_-]/gi;
/** The openings of the keys that vendors print in their manuals: Stripe's, GitHub's, Azure's emulators'. */
const PUBLISHED = /^(4eC39HqL|BQokikJO|26PHem9A|16C7e42F|1B4a2e77|Eby8vdM0|C2y6yDjf)/;

/** How many characters only repeat or count on from the one before, as in `xxxx` and `1234`. */
function countedOff(text: string): number {
  let total = 0;
  for (let index = 1; index < text.length; index++) {
    const step = (text.charCodeAt(index) | 0x20) - (text.charCodeAt(index - 1) | 0x20);
    if (step === 0 || step === 1) total++;
  }
  return total;
}

/** Judges the part of a key that should be random. */
export function isPlaceholderKey(random: string): boolean {
  if (SAYS_SO.test(random) || PUBLISHED.test(random)) return true;
  if (/^(?:[a-z]{1,16}[_-]){2}[a-z_-]*$|^(?:[A-Z]{1,16}[_-]){2}[A-Z_-]*$/.test(random)) return true;
  const rest = random.replace(FILLER_WORDS, '');
  return rest.length - countedOff(rest) <= random.length * 0.3;
}

/** `$VAR`, `${VAR}`, `{{ var }}`, `<password>`, `[password]`, `%s`, `%VAR%`, `****`, `...`. */
const TEMPLATE =
  /^\$[A-Za-z_]\w*$|^\$\d$|\$[{(]|\{.*\}|^[{<[(]|^%(?:[a-z]|\w+%|\(\w+\)s)$|^:\w+$|^[*.xX#_-]+$|\.{3}|\\[xu][0-9A-Fa-f]{2}|[^ -~]{3}/;
const STAND_IN_WORDS =
  /pass(?:word|wd|phrase)?|p(?:[@4]|%40)ss(?:w[o0]rd)?|pwd?|secret|token|user(?:name)?|your|my|some|the|here|test(?:ing)?|dummy|fake|sample|foo|bar|baz|admin|root|guest|anon(?:ymous|cvs)?|postgres|mysql|redis|mongo|db|dev|api|key|auth|access|oauth|basic|proxy|change|me|abc|xyz|123(?:456?)?|%[0-9a-f]{2}|[^a-z0-9]/gi;
const NOT_A_REAL_HOST =
  /^(?:[\w-]*|127\.[\d.]+|0\.0\.0\.0|\[::1\]|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid|localhost))$/i;

/** Judges the password of a connection string. A plain word counts as real only on a host that could be. */
export function isPlaceholderPassword(password: string, user = '', host?: string): boolean {
  if (password === user || TEMPLATE.test(password) || SAYS_SO.test(password)) return true;
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(password)) return true;
  if (password.replace(STAND_IN_WORDS, '').length <= 3) return true;
  return host !== undefined && NOT_A_REAL_HOST.test(host) && /^[a-z_-]{1,16}$/.test(password);
}
