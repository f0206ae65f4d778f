// Entries that the schema accepts, and that would match nothing. They are refused in a new tree only, so a release may
// add checks here.
import { braceExpand } from 'minimatch';
import { BASELINES } from '../baseline.ts';
import { foldPath } from '../fold.ts';
import { isRecordPath } from '../layout.ts';
import type { Guardrails } from './guardrails.ts';
import type { Config } from './types.ts';

type Keys = Array<string | number>;
/** Why an entry matches nothing, as the end of a sentence that starts with it; undefined if it can match. */
type Check = (entry: string) => string | undefined;

type List = [keys: Keys, entries: string[] | undefined, check: Check];

export interface DeadEntry {
  keys: Keys;
  entry: string;
  cause: string;
}

const SEVERAL = 'give each its own entry in the list';

/** Tried in order on each alternative of a pattern, with its `[…]` classes taken out. */
const PATTERN_FAULTS: Array<[RegExp, string]> = [
  [/[\p{Cf}\p{Zl}\p{Zp}]|[^\P{Zs} ]/u, 'has an invisible character: type it again, with forward slashes'],
  [/^(["'`]).*\1$/, 'has quotes inside its quotes: keep one pair'],
  [/^\^|\$$|\(.*\|.*\)/, 'is a regular expression: use *, **, ?, [a-z] and {a,b}'],
  [
    /^[A-Za-z]:\/|^\w+:\/\/|^\$[A-Z{]|^%\w+%|^:/,
    'is not a path from the root: leave out the drive, address, variable or prefix',
  ],
  [/(?<!\{)\{[^{}]*\}(?!\})/, 'has braces with no comma between them: remove them, or write [{] and [}] for real ones'],
  [/^[^{]*\}|\{[^}]*$|\[[^\]]*$/, 'has a bracket with no partner'],
  [/[,;|]/, `is read as one pattern: ${SEVERAL}, or write [,] [;] or [|] for that character in a name`],
  [/^ |^- | $|\/ | \/|\*\. /, 'has a space at the start or end of a name, as after the comma in {a, b}: remove it'],
  [/\* | \*\*| \*\.|\.[a-z]+ .*[./*]/i, `is read as one pattern: ${SEVERAL}, or write [ ] for a space in a name`],
];

const alternativesOf = (pattern: string): string[] => braceExpand(pattern.replace(/\[[^\]]+\]/g, '_'));

const pathPattern: Check = (pattern) => {
  const globs = alternativesOf(pattern);
  return PATTERN_FAULTS.find(([shape]) => globs.some((glob) => shape.test(glob)))?.[1];
};

const several =
  (shape: RegExp): Check =>
  (entry) =>
    shape.test(entry) ? `is read as one entry: ${SEVERAL}` : undefined;

function listsOf(config: Config, exists: (path: string) => boolean): List[] {
  const { coreNames, corePaths, exemptsNestedCore } = BASELINES[config.baseline];
  const repositoryPattern: Check = (pattern) => {
    const words = pattern.split(' ');
    const areSeveral = words.length > 1 && words.every(exists);
    return areSeveral ? `is read as one pattern: ${SEVERAL}` : pathPattern(pattern);
  };
  const protect: Check = (pattern) =>
    isRecordPath(pattern) ? 'names records, which are never rule files: remove it' : repositoryPattern(pattern);
  const exempt: Check = (pattern) => {
    const folded = foldPath(pattern);
    const names = folded.split('/', exemptsNestedCore ? 1 : undefined);
    const isCore = corePaths.includes(folded) || names.some((name) => coreNames.includes(name));
    return repositoryPattern(pattern) ?? (isCore ? 'is in the core set, which is never exempt: remove it' : undefined);
  };
  const spec = several(/[,;|]|\.[a-z]+ /i);
  const guardrails = (keys: Keys, rails: Guardrails = {}): List[] => [
    [[...keys, 'extra_path_deny'], rails.extra_path_deny, repositoryPattern],
    [[...keys, 'disallowed_tools'], rails.disallowed_tools, several(/[,;|]/)],
    [[...keys, 'ask_tools'], rails.ask_tools, several(/[,;|]/)],
    [[...keys, 'extra_bash_deny'], rails.extra_bash_deny, several(/\*, \w|^(["'`]).*\1, ?\1.*\1$/)],
    [[...keys, 'shell', 'allow'], rails.shell?.allow, several(/ \*, /)],
    [[...keys, 'shell', 'paths'], rails.shell?.paths, pathPattern],
  ];
  return [
    [['protect'], config.protect, protect],
    [['exempt'], config.exempt, exempt],
    [['spec'], config.spec, spec],
    [['secrets', 'ignore'], config.secrets.ignore, repositoryPattern],
    ...config.approvals.rules.flatMap(({ paths, approvers }, index): List[] => [
      [['approvals', 'rules', index, 'paths'], paths, repositoryPattern],
      [['approvals', 'rules', index, 'approvers'], approvers, several(/,/)],
    ]),
    ...guardrails(['guardrails'], config.guardrails),
    ...Object.entries(config.agents).flatMap(([runtime, rails]) => guardrails(['agents', runtime], rails)),
  ];
}

/** The entries of the config's lists that cannot do what they were written for. `exists` tells if the tree has a path. */
export async function deadEntries(config: Config, exists: (path: string) => Promise<boolean>): Promise<DeadEntry[]> {
  const present = new Set<string>();
  const lists = listsOf(config, (path) => present.has(path));
  for (const entry of new Set(lists.flatMap(([, entries = []]) => entries.filter((one) => /[ ,;|]/.test(one))))) {
    for (const path of [entry, ...entry.split(' ')]) if (await exists(path)) present.add(path);
  }
  return lists.flatMap(([keys, entries = [], check]) =>
    entries.flatMap((entry, index) => {
      const cause = present.has(entry) ? undefined : check(entry);
      return cause ? [{ keys: [...keys, index], entry, cause }] : [];
    }),
  );
}
