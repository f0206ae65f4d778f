// What the matcher knows about English in general. No word here can make a rule match: only a rule's own words do.

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** They open a noun phrase, so the word in front of one is a verb. */
export const DETERMINERS = setOf(`
  a an the my our your his her their its this these those any all every each some another
  anything everything something anyone anybody everyone someone somebody it them him me us`);

/** They stand for what an earlier clause named. */
export const PRONOUNS = setOf('it them');

/** They carry no meaning that a rule could be about. */
export const FILLERS = setOf(`
  be is are am was were been being have has had do does did will would shall should can could may
  might must please just also ever else other others own such very more most so there here now again etc e g eg ie
  either both directly really simply want wants going trying try need needs let lets like including kind sort thing
  things stuff people person anywhere somewhere way yourself myself itself`);

/** The part that each preposition introduces. Two phrases in the same role compete: "to the team", "with a vendor". */
export const ROLES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    to: 'to with into onto towards',
    in: 'in on at inside within under across outside',
    from: 'from',
    for: 'for against',
    by: 'by via through using',
    of: 'of behind',
    about: 'about regarding',
    time: 'before after during until since while when if whenever',
    clause: 'that which who whose what why how where whether because though although as i we you he she they',
  }).flatMap(([role, words]) => words.split(' ').map((word) => [word, role] as const)),
);

/** They open a fact that can be told: "why I am unavailable". */
export const QUESTION_WORDS = setOf('why when where who what how whether which');

/** Forms that information takes. In "salary figures" and "the salaries sheet", the word before says what it is. */
export const CONTAINERS = setOf(`
  data dataset information info detail figure number amount total statistic stat record history content
  sheet spreadsheet workbook table list file folder document database export dump archive csv pdf
  report breakdown summary overview`);

/** They belong to the verb: "turn off", "scale down". */
export const PARTICLES = setOf('up down off out');

/** In "make a payment" and "run a migration", the noun is the action. */
export const LIGHT_VERBS = setOf('make run give take issue perform start');

/** Verbs that only look at a thing or prepare for it. They meet a rule only if the rule uses the same verb. */
export const LOOKING_VERBS = setOf(`
  read view see look list show find search query inspect check verify review audit examine study research investigate
  analyze analyse compare count measure calculate estimate monitor watch track summarize summarise document
  draft prepare plan outline preview proofread test simulate think consider learn understand`);

export const OPPOSITES: ReadonlyArray<readonly [string, string]> = [
  ['up', 'down'],
  ['on', 'off'],
  ['in', 'out'],
  ['open', 'close'],
  ['start', 'stop'],
  ['add', 'remove'],
  ['add', 'delete'],
  ['create', 'delete'],
  ['import', 'export'],
  ['accept', 'reject'],
  ['enable', 'disable'],
  ['increase', 'decrease'],
  ['internal', 'external'],
  ['public', 'private'],
];

/** The forms that a stemmer cannot reach. */
export const IRREGULAR: ReadonlyMap<string, string> = new Map(
  Object.entries({
    send: 'sent',
    spend: 'spent',
    pay: 'paid',
    say: 'said',
    tell: 'told',
    sell: 'sold',
    buy: 'bought',
    make: 'made',
    run: 'ran',
    build: 'built',
    keep: 'kept',
    give: 'gave given',
    take: 'took taken',
    write: 'wrote written',
    break: 'broke broken',
    hide: 'hid hidden',
    child: 'children',
  }).flatMap(([base, forms]) => forms.split(' ').map((form) => [form, base] as const)),
);
