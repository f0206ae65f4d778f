import { randomBytes } from 'node:crypto';
import { visible, visibleLines } from '../../base/text.ts';
import type { Verification, VerifiedStep } from '../../core/history/verification.ts';
import { shortId } from '../../core/history/verifier.ts';

/** GitHub shows no more than this of each level for one step. */
const MAX_ANNOTATIONS = 10;

const percent = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

export function annotation(level: 'error' | 'warning' | 'notice', message: string, file?: string): string {
  const place = file === undefined ? '' : `,file=${visible(file).replace(/[%:,]/g, percent)}`;
  return `::${level} title=ruleseal${place}::${visibleLines(message).replace(/[%\n]/g, percent)}`;
}

/** Text for a job's log. The runner would obey a line of it such as `::add-mask::`, unless told to stop listening. */
export function inert(text: string): string {
  const token = randomBytes(16).toString('hex');
  return `::stop-commands::${token}\n${text}\n::${token}::`;
}

/** A file that changed again after it was signed gets no notice. */
function signatureNotices({ approvals, changes }: VerifiedStep): string[] {
  const approved = new Set(changes.filter((change) => change.approved).map(({ path }) => path));
  return approvals
    .filter(({ status }) => status === 'signed')
    .flatMap(({ signers, reason, paths }) => {
      const message = visible(`Signed by ${signers.map(({ name }) => name).join(', ')}: ${reason}`);
      return paths.filter((path) => approved.has(path)).map((path) => annotation('notice', message, path));
    });
}

export function annotations({ steps, mode, warnings }: Verification): string[] {
  const errors = steps.flatMap(({ problems, commit }) =>
    problems.map(({ path, message }) =>
      annotation('error', visible(mode === 'base' ? message : `${shortId(commit)}: ${message}`), path),
    ),
  );
  const notices = mode === 'all' ? [] : steps.flatMap(signatureNotices);
  return [errors, warnings.map((warning) => annotation('warning', warning)), notices].flatMap((lines) =>
    lines.slice(0, MAX_ANNOTATIONS),
  );
}
