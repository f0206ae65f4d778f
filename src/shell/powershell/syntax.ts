// The parts of PowerShell that decide what a command line does. Keywords are not told apart beyond that: every
// condition and every branch is judged.

export type Node =
  /** A string or a bare word, with the variables and subexpressions in it. */
  | { type: 'text'; parts: Array<string | Node>; isBare: boolean }
  | { type: 'variable'; name: string; isSplat?: boolean }
  /** `(…)`, `$(…)` and `@(…)`. */
  | { type: 'group'; body: Node[] }
  | Block
  | { type: 'table'; entries: Array<[key: Node, value: Node]> }
  | { type: 'list'; items: Node[] }
  /** `[name]`, which is a cast if it has an operand. */
  | { type: 'type'; name: string; operand?: Node }
  | { type: 'member'; target: Node; name: Node; args?: Node[] }
  | { type: 'index'; target: Node; index: Node }
  /** A unary operator has no left side. */
  | { type: 'operation'; operator: string; left?: Node; right: Node }
  | { type: 'assignment'; target: Node; operator: string; value: Node }
  | { type: 'command'; name: Node; args: Node[] }
  | { type: 'redirected'; node: Node; redirects: Redirect[] }
  | { type: 'pipeline'; stages: Node[] }
  /** `if`, `while`, `switch`, `catch` and the like: code that may or may not run. */
  | { type: 'branches'; conditions: Node[]; bodies: Node[] }
  | { type: 'foreach'; name: string; values: Node; body: Node }
  | { type: 'function'; name: string; body: Block };

export interface Block {
  type: 'block';
  /** In lower case. */
  parameters: string[];
  body: Node[];
  source: string;
}

export interface Redirect {
  /** `>`, `2>>`, `*>` and so on. */
  operator: string;
  target: Node;
}

export const literal = (text: string, isBare = false): Node => ({ type: 'text', parts: [text], isBare });
