// The signature reaches the repository as a commit of the approver's own, made in the forge's form for a new file.
import { visible } from '../base/text.ts';
import { APPROVALS_DIR, PROPOSALS_DIR } from '../core/policy/layout.ts';
import { signatureFileName } from '../core/ssh/allowed-signers.ts';
import type { Claims } from '../link/job.ts';
import { type Child, code, copyable, el, linkButton } from './dom.ts';

/** GitHub refuses an address of more than 8,191 bytes, and so do the usual proxies. */
const MAX_ADDRESS = 8000;

interface NewFile {
  folder: string;
  name: string;
  text: string;
}

interface Form {
  address: string;
  /** What the address could not fill in. */
  lacks: { name: boolean; text: boolean };
}

function formFor({ forge, branch }: Claims, { folder, name, text }: NewFile): Form | null {
  if (!forge || !branch || !URL.canParse(forge.url)) return null;
  const ref = branch.split('/').map(encodeURIComponent).join('/');
  const [path, query, field] = {
    github: [`new/${ref}`, { filename: `${folder}/${name}` }, 'value'] as const,
    gitea: [`_new/${ref}/${folder}`, {}, 'value'] as const,
    gitlab: [`-/new/${ref}`, { file_name: `${folder}/${name}` }, null] as const,
  }[forge.kind];
  const addressWith = (more: object): string =>
    `${forge.url.replace(/\/$/, '')}/${path}?${new URLSearchParams({ ...query, ...more })}`;
  const filled = field && addressWith({ [field]: text });
  const fits = !!filled && filled.length <= MAX_ADDRESS;
  return { address: fits ? filled : addressWith({}), lacks: { name: forge.kind === 'gitea', text: !fits } };
}

function afterwards({ proposal, needs }: Claims): Child {
  const isLast = needs.every(({ more }) => more <= 1);
  if (!isLast) return 'The next approver follows the link in the new check of the pull request.';
  if (!proposal) return 'The check of the pull request runs again, and passes.';
  const apply = code(`git ruleseal review ${proposal.slice(0, 8)} --apply`);
  return ['Its author, or their agent, then pulls the branch, runs ', apply, ' and commits. That needs no key.'];
}

/** The steps that commit a signature of `signer` for the approval `id`. */
export function wayBack(claims: Claims, id: string, signer: string, text: string): Child {
  const folder = claims.proposal ? `${PROPOSALS_DIR}/${claims.proposal}` : `${APPROVALS_DIR}/${id}`;
  // A proposal's folder may hold this person's signature for an earlier statement.
  const name = signatureFileName(claims.proposal ? `${id.slice(0, 8)}-${signer}` : signer);
  const form = formFor(claims, { folder, name, text });
  const { field, copy } = copyable('The signature', text, 6);
  const download = linkButton('Download', URL.createObjectURL(new Blob([text])), { download: name });
  const branch = claims.branch ? ['the branch ', code(visible(claims.branch))] : 'the branch of the change';
  const byHand = [
    el('p', {}, 'Commit it to ', branch, ' as ', code(`${folder}/${name}`), '.'),
    field,
    el('div', { class: 'actions' }, !form?.lacks.text && copy, download),
  ];
  const movedOn = 'If the check says that the change has moved on, it has a new link.';
  const next = el('p', { class: 'muted' }, afterwards(claims), ' ', movedOn);
  if (!form) return [byHand, next];
  const open = linkButton(`Commit it on ${new URL(form.address).host}`, form.address, {
    class: 'button primary',
    target: '_blank',
  });
  return [
    el(
      'ol',
      { class: 'steps' },
      form.lacks.text && el('li', {}, 'Copy the signature, and paste it into the form.'),
      form.lacks.name && el('li', {}, 'In the form, name the file ', code(name), '.'),
      el('li', {}, 'Commit directly to ', branch, '.'),
    ),
    el('div', { class: 'actions' }, form.lacks.text && copy, open),
    next,
    el('details', {}, el('summary', {}, 'Commit it another way, as for a fork'), byHand),
  ];
}
