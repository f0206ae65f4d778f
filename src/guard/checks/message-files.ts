import type { Call } from '../../shell/call.ts';
import { UNKNOWN } from '../../shell/marks.ts';
import { Options } from '../../shell/options.ts';
import { readGitCall } from './git-state.ts';

const GH_VALUES = '-F= -b= -t= --body= --title= --body-file= --notes-file=';

/** The file from which git or gh takes the text of a commit, a tag, a pull request, an issue or a comment. */
function messageFileOf(call: Call): string | undefined {
  // To `gh api` and `gh workflow`, `-F` is a field.
  if (call.name === 'gh' && /^(?:pr|issue|release)$/.test(call.args[0] ?? ''))
    return new Options(call.args, GH_VALUES).value('-F', '--body-file', '--notes-file');
  const git = readGitCall(call);
  const file = git && /^(?:commit|tag|merge)$/.test(git.subcommand) ? git.options.value('-F', '--file') : undefined;
  return git && file && file !== '-' ? call.within({ cwd: git.cwd }).resolve(file) : undefined;
}

/** The text of the command's message file: what the line has put there, or else what is on disk. */
export function messageOf(call: Call): string | undefined {
  const file = call.scope.realm === 'local' ? messageFileOf(call) : undefined;
  if (!file || file === '-' || file === '/dev/stdin') return undefined;
  return call.written(file) ?? call.files.textOf(call.resolve(file)) ?? UNKNOWN;
}
