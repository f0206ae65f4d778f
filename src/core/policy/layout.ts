export const POLICY_DIR = '.ruleseal';
export const CONFIG_PATH = '.ruleseal/config.yaml';
export const CONFIG_PATHS: readonly string[] = [CONFIG_PATH, '.ruleseal/config.json'];
export const SIGNERS_PATH = '.ruleseal/allowed_signers';
export const CASES_PATH = '.ruleseal/cases.jsonl';
export const CHECKS_DIR = '.ruleseal/checks';
export const APPROVALS_DIR = '.ruleseal/approvals';
export const PROPOSALS_DIR = '.ruleseal/proposals';

export const STATEMENT_FILE = 'statement.json';
export const PROPOSAL_FILE = 'proposal.json';
export const PATCH_FILE = 'change.patch';

/** The name of an approval's or a proposal's folder. */
export const RECORD_ID = /^[0-9a-f]{32}$/;
export const SIGNATURE_FILE = /^[A-Za-z0-9][\w.@+-]{0,199}\.sig$/;

export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/');
}

/** Approvals and proposals are records about the rules, and no part of the rule state. */
export function isRecordPath(path: string): boolean {
  return isWithin(path, APPROVALS_DIR) || isWithin(path, PROPOSALS_DIR);
}

export const isCheckPath = (path: string): boolean => path.startsWith(`${CHECKS_DIR}/`) && /\.ya?ml$/i.test(path);

export const checkPath = (name: string): string => `${CHECKS_DIR}/${name}.yaml`;

export const checkName = (path: string): string => path.slice(CHECKS_DIR.length + 1).replace(/\.ya?ml$/i, '');
