import { afterAll } from 'vitest';
import { DEFAULTS } from '../../src/core/policy/config/defaults.ts';
import { ProtectedPaths } from '../../src/core/policy/protected-paths.ts';
import { judgeAction } from '../../src/guard/actions.ts';
import { makeProject } from './support.js';

/** A project for one test file, and `guard(overrides)`, whose methods give the id of the rule that stops an action. */
export function useProject() {
  const project = makeProject();
  afterAll(project.remove);
  const guard = ({ config, ...overrides } = {}) => {
    const protectedPaths = new ProtectedPaths({ ...DEFAULTS, ...config }, project.facts.policySource);
    const judge = (action) => judgeAction(action, { ...project.facts, protectedPaths, ...overrides });
    const onPath = (kind) => async (path) => (await judge({ kind, path })).ruleId;
    return {
      judge,
      decide: async (command) => (await judge({ kind: 'shell', command })).decision,
      run: async (command) => (await judge({ kind: 'shell', command })).ruleId,
      write: onPath('write'),
      read: onPath('read'),
      remove: onPath('delete'),
    };
  };
  return { project, guard };
}

/** Judges each key of `expected`, and returns the same keys with what was found. */
export async function outcomes(judge, expected) {
  return Object.fromEntries(await Promise.all(Object.keys(expected).map(async (key) => [key, await judge(key)])));
}
