import { codeOf, RulesealError } from '../base/errors.ts';
import { decodeText } from '../base/text.ts';
import type { FileEdit } from '../git/index-tree.ts';
import type { Repository } from '../git/repository.ts';
import type { Tree } from '../git/tree.ts';
import { applyPatch } from './patch.ts';

const FORM = 'Write a unified diff against HEAD: `--- a/PATH`, `+++ b/PATH`, `@@ -LINE +LINE @@`, then the lines.';

/** With no `a/` and `b/`, git would drop the first folder, and take `.agents/AGENTS.md` for `AGENTS.md`. */
function prefixFlags(patch: string): string[] {
  const headers = [...patch.matchAll(/^--- (.*)\n\+\+\+ (.*)/gm)];
  const isBare =
    headers.length > 0 && headers.every((names) => names.slice(1).every((name) => !/^"?[abciw]\//.test(name)));
  return isBare ? ['-p0'] : [];
}

function tidied(patch: Buffer): Buffer {
  const text = decodeText(patch, 'the patch')
    .replace(/^```.*\n?/gm, '')
    // `--recount` takes the next file's header for lines of the hunk, unless a `diff` line stands between them.
    .replace(/^([-+ \\].*\n)\n*(?=--- .*\n\+\+\+ .*\n@@)/gm, '$1diff \n');
  return Buffer.from(`${text.replace(/(?<!\n)\n+$/, '')}\n`);
}

/**
 * The edits that a patch from a person or an agent makes to a tree. It may have been typed: with any line ending,
 * inside a code fence, with wrong line counts or with little context.
 */
export function editsOfPatch(repo: Repository, tree: Tree, patch: Buffer): readonly FileEdit[] {
  const attempt = (bytes: Buffer, ...flags: string[]): readonly FileEdit[] =>
    applyPatch(repo, { tree, edits: [] }, bytes, [...prefixFlags(bytes.toString('latin1')), ...flags]);
  const recount = (): readonly FileEdit[] =>
    attempt(tidied(patch), '--recount', '--unidiff-zero', '--ignore-whitespace');
  try {
    // Git's own patches have an `index` line. In any other, a count that is too low would drop lines in silence.
    if (!/^index [0-9a-f]+\.\./m.test(patch.toString('latin1'))) return recount();
    try {
      return attempt(patch);
    } catch (error) {
      if (codeOf(error) !== 'conflict') throw error;
      return recount();
    }
  } catch (error) {
    if (!(error instanceof RulesealError) || error.code !== 'conflict') throw error;
    throw new RulesealError(
      'conflict',
      `The patch ${error.message.replace('it no longer applies', 'does not apply to HEAD')}.`,
      FORM,
    );
  }
}
