import { shellQuote } from '../base/text.ts';
import { fieldsOf, listOf, type Step, stringOf, type ToolCall } from './steps.ts';

const SHELL = /^(?:bash|shell|shell_command|exec_command|run_shell_command)$/i;
const WRITE = /^(?:write|edit|multiedit|write_file|replace)$/i;
const READ = /^(?:read|read_file)$/i;

function commandOf(value: unknown): string {
  if (!Array.isArray(value)) return stringOf(value);
  const words = value.map(stringOf);
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? '') : words.map(shellQuote).join(' ');
}

function patchCalls(patch: string): ToolCall[] {
  return patch.split(/^(?=\*\*\* )/m).flatMap((part): ToolCall[] => {
    const [, verb, path] = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(part) ?? [];
    if (!path) return [];
    const side = (sign: RegExp): string => (part.match(sign) ?? []).map((line) => line.slice(1)).join('\n');
    if (verb === 'Delete') return [{ kind: 'delete', path }];
    return [{ kind: 'write', path, text: side(/^\+.*/gm), replaces: side(/^-.*/gm) }];
  });
}

function callsOf(tool: string, given: unknown): ToolCall[] {
  const input = fieldsOf(given);
  if (/^(?:apply_)?patch$/.test(tool)) return patchCalls(stringOf(input.patchText ?? input.input ?? given));
  const command = SHELL.test(tool) && commandOf(input.command ?? input.cmd);
  if (command) return [{ kind: 'shell', command }];
  const path = stringOf(input.file_path ?? input.filePath ?? input.absolute_path ?? input.path);
  if (!path) return [];
  if (!WRITE.test(tool)) return READ.test(tool) ? [{ kind: 'read', path }] : [];
  const edits = [input, ...listOf(input.edits)];
  const text = edits.map((one) => stringOf(one.content ?? one.new_string ?? one.newString ?? one.newText));
  const old = edits.map((one) => stringOf(one.old_string ?? one.oldString ?? one.oldText));
  return [{ kind: 'write', path, text: text.join('\n'), replaces: old.join('\n') }];
}

/** A call of any agent's tool. One that neither runs a command nor touches a file has no `calls`. */
export function callStep(id: unknown, tool: unknown, input: unknown): Step & { kind: 'call' } {
  return { kind: 'call', id: stringOf(id), calls: callsOf(stringOf(tool), input) };
}
