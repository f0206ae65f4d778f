import { RulesealError } from '../base/errors.ts';
import type { BACKENDS } from '../critic/backend-names.ts';
import { clientModel, commandModel, type Model } from '../critic/models.ts';

export interface BackendFlags {
  backend: (typeof BACKENDS)[number] | undefined;
  command: string | undefined;
  timeout: string | undefined;
}

const DEFAULT_TIMEOUT_SECONDS = 180;
const MAX_TIMEOUT_SECONDS = 3600;

/** The model that the flags of a command name; null for the local backend. */
export function modelOf({ backend, command, timeout }: BackendFlags, commandName: string): Model | null {
  const usage = (message: string) => new RulesealError('usage', message, `See \`ruleseal ${commandName} --help\`.`);
  const seconds = Number(timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!Number.isInteger(seconds) || seconds < 1 || seconds > MAX_TIMEOUT_SECONDS)
    throw usage(`--timeout must be a whole number of seconds from 1 to ${MAX_TIMEOUT_SECONDS}.`);
  if (backend === 'command' && command) return commandModel(command, seconds);
  if (backend === 'command' || command) throw usage('--backend command and --command TEXT go together.');
  return backend && backend !== 'local' ? clientModel(backend, seconds) : null;
}
