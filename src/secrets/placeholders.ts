// Tells what documentation writes in place of a secret from a secret. A random key must practically never pass for one.

const SAYS_SO = /example|placeholder|redacted|changeme|replaceme/i;
const FILLER_WORDS =
  /your|here|goes|this|token|secret|access|dummy|fake|sample|test|real|insert|replace|api|key|[_-]/gi;
/** The openings of the keys that vendors print in their manuals: Stripe's, GitHub's, Doppler's, and the local servers of Azure and Supabase. */
const PUBLISHED = /^(4eC39HqL|BQokikJO|26PHem9A|16C7e42F|1B4a2e77|Eby8vdM0|C2y6yDjf|(?:dev\.)?bAqhcVzr|N7UND0Ug)/;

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

/** Whether what follows a short prefix is a name in code, as in `hf_loadModelFromLocalFolder`. */
export function isIdentifier(text: string): boolean {
  const vowels = text.replace(/[^aeiou]/gi, '').length;
  return vowels >= text.length * 0.3 && text.replace(/[A-Z]?[a-z]{2,}|[_.-]/g, '').length <= 2;
}

/** `$VAR`, `${VAR}`, `{{ var }}`, `<password>`, `[password]`, `%s`, `%VAR%`, `****`, `...`. */
const TEMPLATE =
  /^\$[A-Za-z_]\w*$|^\$\d$|\$[{(]|\{.*\}|^[{<[(]|^%(?:[a-z]|\w+%|\(\w+\)s)$|^:\w+$|^[*.xX#_-]+$|\.{3}|\\[xu][0-9A-Fa-f]{2}|[^ -~]{3}/;
const STAND_IN_WORDS =
  /pass(?:w[o0]rd|wd|phrase)?|p(?:[@4]|%40)ss(?:w[o0]rd)?|pwd?|secret|token|user(?:name)?|your|my|some|the|here|test(?:ing)?|dummy|fake|sample|foo|bar|baz|admin|root|guest|anon(?:ymous|cvs)?|postgres|mysql|redis|mongo|db|dev|api|key|auth|access|oauth|basic|proxy|change|me|abc|xyz|123(?:456?)?|%[0-9a-f]{2}|[^a-z0-9]/gi;
const DESCRIBING_WORDS =
  /secure|strong|super|very|actual|real|personal|private|random|generated|default|development|production|local|database|this|please|should|enter|insert|replace|with|value|string|glpat/gi;
/** Words that ask for a password, in a phrase such as `put-a-long-password-in`. */
const PHRASE =
  /^(?=.*(?:^|[_-])(?:your|password|passwd|secret|token|change|replace)(?:[_-]|$))[a-z]+(?:[_-][a-z]+)+\d{0,4}$/i;
const NOT_A_REAL_HOST =
  /^(?:[\w-]*|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid|localhost))$/i;

/** Judges the password of a connection string. A plain word counts as real only on a host that could be. */
export function isPlaceholderPassword(password: string, user = '', host?: string): boolean {
  if (password === user || TEMPLATE.test(password) || SAYS_SO.test(password)) return true;
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(password)) return true;
  const rests = [password, password.replace(DESCRIBING_WORDS, '')].map((text) => text.replace(STAND_IN_WORDS, ''));
  if (PHRASE.test(password) || rests.some((rest) => rest.length <= 3)) return true;
  if (host === undefined || !NOT_A_REAL_HOST.test(host)) return false;
  return /^(?:[a-z_-]{1,16}|[a-z]+(?:[_-][a-z]+)+)$|^[A-Z]?[a-z]{3,16}(?:[A-Z_-][a-z]{2,16}){0,3}[_@-]?(?:123\d{0,3}|20\d\d)!?$/.test(
    password,
  );
}
