import type { CompoundList, Statement, Word } from 'unbash';

type Node = Statement['command'] | CompoundList;

const EXISTS = /^-[ef]$/;

/** The file that is missing when a test succeeds, or else when it fails: `x` for a `[ -f x ]` that fails. */
export function missingFile(node: Node | undefined, succeeds: boolean): Word | undefined {
  switch (node?.type) {
    case 'CompoundList':
      return missingFile(node.commands.at(-1)?.command, succeeds);
    case 'AndOr': {
      const allHold = succeeds && node.operators.every((operator) => operator === '&&');
      return allHold ? node.commands.map((command) => missingFile(command, true)).find(Boolean) : undefined;
    }
    case 'Pipeline': {
      const negated = node.prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;
      return node.commands.length === 1 ? missingFile(node.commands[0], succeeds !== negated) : undefined;
    }
    case 'TestCommand': {
      const negated = node.expression.type === 'TestNot';
      const test = node.expression.type === 'TestNot' ? node.expression.operand : node.expression;
      return test.type === 'TestUnary' && EXISTS.test(test.operator) && negated === succeeds ? test.operand : undefined;
    }
    case 'Command': {
      if (node.name?.text !== 'test' && node.name?.text !== '[') return undefined;
      const words = node.args.filter((arg) => arg.type === 'Word').filter(({ text }) => text !== ']');
      const negated = words[0]?.text === '!';
      const [operator, file, extra] = words.slice(negated ? 1 : 0);
      return EXISTS.test(operator?.text ?? '') && !extra && negated === succeeds ? file : undefined;
    }
    default:
      return undefined;
  }
}
