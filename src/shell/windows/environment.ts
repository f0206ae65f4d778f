import type { Call } from '../call.ts';
import { checkCommandVariables, checkHookVariables } from '../programs/git-settings.ts';

/** A variable of the environment, whose name ignores case. Undefined if the command has not said what it holds. */
export function variableOf({ scope }: Call, name: string): string | undefined {
  return scope.get(name.toUpperCase())?.[0];
}

/** The agent's shell may live on, and take the variable to a later commit. So it is judged as `export` is. */
export function setVariable(call: Call, name: string, value: string): void {
  const assigned = new Map([[name.toUpperCase(), value]]);
  call.scope.export(name.toUpperCase(), value);
  checkHookVariables(call, assigned, 'export');
  checkCommandVariables(call, assigned);
  call.perform([], undefined, undefined, assigned);
}
