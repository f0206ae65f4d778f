import { isGuardCommand } from './hook-command.ts';
import { type Fields, isFields, textAt } from './protocol/event.ts';

/** One place where a settings file runs the guard. */
export interface GuardHandler {
  event: string;
  command: string;
  /** What runs on Windows: the same, unless the handler has a key for it. */
  onWindows: string;
  /** The keys that lead to it; to its whole group, if it is alone there. */
  location: Array<string | number>;
  /** A matcher, a condition or `async` keeps it from deciding every call. */
  partial: boolean;
}

function isPartial({ matcher, if: condition, async }: Fields): boolean {
  return Boolean(condition || async || (matcher && matcher !== '*' && matcher !== '.*'));
}

/** Finds the guard in a settings file's `hooks`, whose lists hold handlers or groups of them. */
export function guardHandlers(hooks: unknown): GuardHandler[] {
  const found: GuardHandler[] = [];
  for (const [event, entries] of Object.entries(isFields(hooks) ? hooks : {})) {
    for (const [index, entry] of (Array.isArray(entries) ? entries : []).entries()) {
      if (!isFields(entry)) continue;
      const handlers: unknown[] = Array.isArray(entry.hooks) ? entry.hooks : [entry];
      for (const [position, handler] of handlers.entries()) {
        if (!isFields(handler)) continue;
        const command = handler.bash ?? handler.command;
        if (!isGuardCommand(command)) continue;
        const location = ['hooks', event, index, ...(handlers.length > 1 ? ['hooks', position] : [])];
        const onWindows = textAt(handler, 'commandWindows', 'powershell') ?? command;
        found.push({ event, command, onWindows, location, partial: isPartial(entry) || isPartial(handler) });
      }
    }
  }
  return found;
}
