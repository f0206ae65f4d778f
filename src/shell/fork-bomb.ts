import type { CompoundList, Function as FunctionNode, Statement, While } from 'unbash';

function namesOf(node: Statement['command']): Array<string | undefined> {
  if (node.type === 'Pipeline') return node.commands.flatMap(namesOf);
  if (node.type === 'Subshell' || node.type === 'BraceGroup')
    return node.body.commands.flatMap(({ command }) => namesOf(command));
  return node.type === 'Command' ? [node.name?.value] : [];
}

/** Whether a function starts copies of itself, side by side, with no condition that could end it. */
export function multiplies({ name, body }: FunctionNode): boolean {
  if (body.type !== 'BraceGroup' && body.type !== 'Subshell') return false;
  const statements = body.body.commands;
  if (statements.some(({ command }) => namesOf(command).length === 0)) return false;
  return statements.some(({ command, background }) => {
    const calls = namesOf(command).filter((called) => called === name.value).length;
    return calls > 1 || (calls === 1 && background);
  });
}

const onlyCommandOf = ({ commands }: CompoundList): string | undefined =>
  commands.length === 1 && commands[0] ? namesOf(commands[0].command)[0] : undefined;

/** Whether a loop never ends and never waits. */
export function spawnsForever({ kind, clause, body }: While): boolean {
  const endless = (kind === 'while' ? ['true', ':'] : ['false']).includes(onlyCommandOf(clause) ?? '');
  return endless && body.commands.every(({ background }) => background);
}
