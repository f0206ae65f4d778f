// Signatures cover exact bytes, so no formatter may rewrite the files under .ruleseal. One that rewrites a rule file
// at commit time voids the signatures just given, and every approver has to sign again.
import { isScalar, type Scalar } from 'yaml';
import { POLICY_DIR } from '../core/policy/layout.ts';
import type { ProtectedPaths } from '../core/policy/protected-paths.ts';
import type { WorkTreeEdits } from './edit/file-edits.ts';
import { JsonFile } from './edit/json-file.ts';
import { appendLines, lineEndingOf, parseYaml, withLines } from './edit/text-edits.ts';
import { VENDORED_TARBALL } from './tarball.ts';

const PRETTIER_HEADING = '# Rule files: formatting one after it is signed would void its approval.';
const EXPRESSION = '^\\.ruleseal/';

/** The built-in names and spec files by which these files are rule files, as `AGENTS.md`, or for a folder `.claude/`. */
export function ruleNames(files: readonly string[], paths: ProtectedPaths): string[] {
  const names = files.flatMap((file) => {
    const protection = paths.protectionOf(file);
    if (!protection || !['core', 'known', 'spec'].includes(protection.kind) || protection.by === POLICY_DIR) return [];
    const { by } = protection;
    return `/${file}`.includes(`/${by}/`) ? `${by}/` : by;
  });
  // Any other character could mean something in a pattern.
  return [...new Set(names)].filter((name) => /^[\w./-]+$/.test(name)).sort();
}

function globsOf(names: readonly string[]): string[] {
  return [`${POLICY_DIR}/`, ...names].map((name) => (name.endsWith('/') ? `${name}**` : `**/${name}`));
}

function planPrettier(draft: WorkTreeEdits, names: readonly string[]): void {
  const configured = draft.list('.').some((name) => /^(?:\.prettier|prettier\.config\.|\.oxfmtrc)/.test(name));
  if (!configured && !/\b(?:prettier|oxfmt)\b/.test(draft.read('package.json') ?? '')) return;
  const [text, records] = [draft.read('.prettierignore'), `/${POLICY_DIR}/`];
  // Someone who has deleted the heading wants their rule files formatted.
  const isDeclined = text?.includes(records) && !text.includes(PRETTIER_HEADING);
  draft.write('.prettierignore', withLines(text, [records, ...(isDeclined ? [] : [PRETTIER_HEADING, ...names])]));
}

function editJson(draft: WorkTreeEdits, names: string[], edit: (file: JsonFile) => void): void {
  for (const path of names.filter(draft.exists)) {
    const file = new JsonFile(path, draft.read(path));
    if (!file.content.includes(POLICY_DIR)) edit(file);
    draft.write(path, file.content);
  }
}

/** An override, not an exclusion: Biome fails when every file that lint-staged hands it is excluded. */
function planBiome(draft: WorkTreeEdits, globs: readonly string[]): void {
  editJson(draft, ['biome.json', 'biome.jsonc'], (file) => {
    const old =
      /schemas\/1\./.test(file.content) || /"@biomejs\/biome":\s*"\D*1\./.test(draft.read('package.json') ?? '');
    file.append(['overrides'], { [old ? 'include' : 'includes']: globs, formatter: { enabled: false } });
  });
}

/** The text with one more alternative in the top-level `exclude`; null if that is written in a way that takes none. */
function withExclusion(text: string, exclude: Scalar | undefined): string | null {
  if (!exclude?.range) return appendLines(text, [`exclude: ${EXPRESSION}`]);
  const { value, range } = exclude;
  if (typeof value !== 'string') return null;
  const [before, written, after] = [text.slice(0, range[0]), text.slice(range[0], range[1]), text.slice(range[1])];
  if (!value.trim().includes('\n') && !/^[|>]/.test(written)) {
    return `${before}'${`${value}|${EXPRESSION}`.replaceAll("'", "''")}'${after}`;
  }
  if (!/^[|>]/.test(written) || !value.startsWith('(?x)')) return null;
  const body = written.trimEnd();
  const indent = /\n( +)\S/.exec(body)?.[1];
  return `${before}${body}${lineEndingOf(text)}${indent}|${EXPRESSION}${written.slice(body.length)}${after}`;
}

function planPreCommit(draft: WorkTreeEdits): string[] {
  const path = '.pre-commit-config.yaml';
  const text = draft.read(path);
  if (text === null) return [];
  const exclude = parseYaml(text, path).get('exclude', true);
  const scalar = isScalar(exclude) ? exclude : undefined;
  const edited = String(scalar?.value).includes('ruleseal') ? text : withExclusion(text, scalar);
  if (edited === null) return [`Add ${EXPRESSION} to \`exclude\` in ${path}, so that no fixer rewrites a signed file.`];
  draft.write(path, edited);
  return [];
}

/**
 * Keeps git's line-ending conversion and the project's formatters off the records, and the formatters off the rule files
 * that `ruleNames` found. Returns what is left to do.
 */
export function planFormatterIgnores(draft: WorkTreeEdits, names: readonly string[]): string[] {
  const attributes = `${POLICY_DIR}/.gitattributes`;
  draft.write(attributes, withLines(draft.read(attributes), ['approvals/** -text', 'proposals/** -text']));
  // A fresh clone and CI read the tarball as git stores it, so Git LFS must not replace it with a pointer.
  if (draft.paths.some((path) => VENDORED_TARBALL.test(path))) {
    draft.write(attributes, withLines(draft.read(attributes), ['*.tgz binary -filter']));
  }
  planPrettier(draft, names);
  planBiome(draft, globsOf(names));
  editJson(draft, ['dprint.json', '.dprint.json', 'dprint.jsonc'], (file) => {
    for (const glob of globsOf(names)) file.append(['excludes'], glob);
  });
  return planPreCommit(draft);
}
