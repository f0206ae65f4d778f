import type { BlobSource } from '../../git/objects.ts';
import { isRegularFile, Tree } from '../../git/tree.ts';
import type { AttributesFile } from '../policy/attributes.ts';
import { spellingsOf } from '../policy/fold.ts';
import { SIGNERS_PATH } from '../policy/layout.ts';
import { MAX_ATTRIBUTES_BYTES } from '../policy/limits.ts';
import type { Reach } from '../policy/protected-paths.ts';
import { isAttributesName } from '../policy/relevance.ts';
import type { Problem } from './problem.ts';
import { allRequirements, shortfalls } from './quorum.ts';
import type { Policy } from './snapshot.ts';

export function reachProblems(intoRecords: readonly Reach[]): Problem[] {
  return intoRecords.map(({ path, from }) => ({
    code: 'reaches-records',
    path: from,
    message: `${from} links to or imports ${path}, which anyone can write`,
    next: 'Remove that link or import.',
  }));
}

export function foldProblems(paths: Iterable<string>): Problem[] {
  const first = new Map<string, string>();
  const problems: Problem[] = [];
  for (const path of paths) {
    const spellings = spellingsOf(path);
    const twin = spellings.map((folded) => first.get(folded)).find(Boolean);
    for (const folded of spellings) first.set(folded, path);
    if (!twin) continue;
    problems.push({
      code: 'folded-paths',
      path,
      message: `${twin} and ${path} are one file on macOS or Windows`,
      next: 'Keep one of them.',
    });
  }
  return problems;
}

export function approverProblems({ config, configPath, approvers }: Policy): Problem[] {
  return shortfalls(allRequirements(config), approvers).map(({ requirement, found }) => ({
    code: 'too-few-approvers',
    path: SIGNERS_PATH,
    message: `${requirement.label} in ${configPath} needs ${requirement.threshold} of the approvers, and only ${found} could sign`,
    next: requirement.approvers
      ? `Name other approvers in that rule, or keep these in ${SIGNERS_PATH}.`
      : `Add approvers to ${SIGNERS_PATH}, or lower the threshold.`,
  }));
}

/** Protected paths that an unprotected `.gitattributes` would have git rewrite at checkout. */
export async function attributeProblems(
  root: Tree,
  protectedPaths: ReadonlyMap<string, unknown>,
  blobs: BlobSource,
): Promise<Problem[]> {
  const contents = new Map<string, Array<[path: string, content: Buffer]>>();
  const prefixesOf = (path: string): string[] => [
    '',
    ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
  ];
  for (const prefix of new Set([...protectedPaths.keys()].flatMap(prefixesOf))) {
    const folder = prefix ? await root.at(prefix.slice(0, -1)) : root;
    for (const [name, entry] of folder instanceof Tree ? await folder.entries() : []) {
      if (!isRegularFile(entry) || !isAttributesName(name)) continue;
      const content = await blobs.blob(entry.oid, prefix + name, MAX_ATTRIBUTES_BYTES);
      contents.set(prefix, [...(contents.get(prefix) ?? []), [prefix + name, content]]);
    }
  }
  const all = [...contents.values()].flat();
  const suspect = all.some(([, content]) => /filter|ident|working-tree-encoding/.test(content.toString('latin1')));
  if (!suspect || all.every(([path]) => protectedPaths.has(path))) return [];

  const { parseAttributes, rewritingAttributes } = await import('../policy/attributes.ts');
  const files = new Map<string, AttributesFile[]>();
  for (const [prefix, found] of contents) {
    files.set(
      prefix,
      found.map(([path, content]) => ({
        path,
        prefix,
        isProtected: protectedPaths.has(path),
        lines: parseAttributes(content),
      })),
    );
  }
  return [...protectedPaths.keys()].flatMap((path) => {
    const setters = rewritingAttributes(
      path,
      prefixesOf(path).flatMap((prefix) => files.get(prefix) ?? []),
    );
    return [...setters].map(
      ([attribute, file]): Problem => ({
        code: 'attribute',
        path: file,
        message: `${file} sets "${attribute}" on the rule file ${path}, so a checkout could differ from what was signed`,
        next: `Turn it off for that path (-${attribute}), or add ${file} to \`protect\`.`,
      }),
    );
  });
}
