import { RulesealError } from '../base/errors.ts';
import { clientModel, commandModel, type Model } from '../critic/models.ts';
import { type BACKENDS, MAX_TIMEOUT_SECONDS } from '../settings/backend-names.ts';
import { personalSettings } from './personal.ts';

export interface BackendFlags {
  backend: (typeof BACKENDS)[number] | undefined;
  command: string | undefined;
  timeout: string | undefined;
}

const DEFAULT_TIMEOUT_SECONDS = 180;

/** The model that the flags of a command name, or else the user's settings; null for the local backend. */
export function modelOf(flags: BackendFlags, commandName: string): Model | null {
  const usage = (message: string) => new RulesealError('usage', message, `See \`ruleseal ${commandName} --help\`.`);
  const settings = personalSettings();
  const seconds = Number(flags.timeout ?? settings.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!Number.isInteger(seconds) || seconds < 1 || seconds > MAX_TIMEOUT_SECONDS)
    throw usage(`--timeout must be a whole number of seconds from 1 to ${MAX_TIMEOUT_SECONDS}.`);
  const backend = flags.backend ?? settings.backend;
  const command = flags.command ?? settings.command;
  if (backend === 'command' && command) return commandModel(command, seconds);
  if (backend === 'command' || flags.command) throw usage('--backend command and --command TEXT go together.');
  return backend && backend !== 'local' ? clientModel(backend, seconds) : null;
}
