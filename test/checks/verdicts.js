import { checkCommand } from '../../src/api/guard.ts';

export const verdictsIn =
  (project) =>
  (...commands) =>
    Promise.all(commands.map(async (command) => (await checkCommand(command, { cwd: project.dir })).verdict));
