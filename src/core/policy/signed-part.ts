// Part of edition 2 of the baseline. An editor's settings change often, and few of them are about agents.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';

/** Keys that steer an agent, load a tool, or decide what runs unasked. A key counts at any depth, with all below it. */
const SIGNED_KEY = new RegExp(
  `^(?:${[
    'chat|github\\.copilot|copilot|mcp|mcpServers|claudeCode|claude-code|chatgpt|geminicodeassist|amazonQ|cursor',
    'cline|roo-cline|kilo-code|contextFileName|excludeTools|allowAutomaticTasks|task\\.allowAutomaticTasks',
    'security\\.workspace|initializeCommand',
  ].join('|')})(?:\\.|$)`,
  'i',
);
const MAX_NESTING = 32;

function isTooDeep(text: string): boolean {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const start = text.charAt(scanner.getTokenOffset());
    if (start === '{' || start === '[') depth++;
    else if (start === '}' || start === ']') depth = Math.max(0, depth - 1);
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

/** Undefined for an empty file, and null for one that is not JSON with comments. */
function parse(bytes: Uint8Array): Node | null | undefined {
  const [text, errors] = [new TextDecoder().decode(bytes), [] as ParseError[]];
  if (isTooDeep(text)) return null;
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  return errors.length > 0 ? null : root;
}

function propertiesOf(node: Node): Array<[key: string, value: Node]> {
  const pairs = node.type === 'object' ? (node.children ?? []) : [];
  return pairs.flatMap(
    ({ children: [key, value] = [] }): Array<[string, Node]> => (value ? [[key?.value, value]] : []),
  );
}

/** A task that starts by itself: `runOptions` in VS Code, `hooks` in Zed. It may depend on any other of its list. */
function startsUnasked(task: Node): boolean {
  const isAutomatic = (options: Node): boolean =>
    propertiesOf(options).some(([key, { value }]) => key === 'runOn' && value !== 'default');
  return propertiesOf(task).some(([key, value]) => key === 'hooks' || (key === 'runOptions' && isAutomatic(value)));
}

function settingsIn(node: Node, keys: readonly string[]): unknown[] {
  const whole = (): unknown[] => [{ setting: keys, value: getNodeValue(node) }];
  if (SIGNED_KEY.test(keys.at(-1) ?? '')) return whole();
  if (node.type !== 'array') return propertiesOf(node).flatMap(([key, value]) => settingsIn(value, [...keys, key]));
  const items = node.children ?? [];
  return items.some(startsUnasked) ? whole() : items.flatMap((item) => settingsIn(item, keys));
}

/** The text that stands for a settings file in the rule state; null if nothing in it needs a signature. */
export function signedPart(bytes: Buffer): string | null {
  const root = parse(bytes);
  // Editors make what they can of a broken file, so all of one counts.
  const part =
    root === null ? [{ unreadable: bytes.toString('latin1').split('\n') }] : root ? settingsIn(root, []) : [];
  return part.length > 0 ? `${JSON.stringify(part, null, 2)}\n` : null;
}
