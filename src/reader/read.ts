import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import type { Check } from '../checks/check.ts';
import type { Directive, InstructionFile, Project, Reading } from './reading.ts';

const DIRECTIVE = /\b(?:must|always|never|should|do not|don['’]t|forbidden)\b|^(?:use|prefer|avoid|keep|run|only)\b/i;
const NEVER = "(?:never|do not|don['’]t)";

type Draft = Omit<Check, 'rule' | 'source' | 'verdict'>;

/** Each form is a whole sentence, and what its code spans make of a check. */
const FORMS: ReadonlyArray<[RegExp, (...spans: string[]) => Draft]> = [
  [
    new RegExp(`^${NEVER} run \`([^\`]+)\`\\.?$`, 'i'),
    (command) => ({ command: [command], stops: [command], passes: [`${command} --help`] }),
  ],
  [
    /^use `(\w+)`,? (?:not|instead of) `(npm|yarn|pnpm|pip)`\.?$/i,
    (wanted, other) => ({
      command: [other],
      instead: `Use \`${wanted}\`.`,
      stops: [`${other} install`],
      passes: [wanted],
    }),
  ],
  [
    new RegExp(`^${NEVER} edit \`([\\w./-]+)\`\\.?$`, 'i'),
    (path) => ({ path: [path], stops: [path], passes: [{ read: path }] }),
  ],
];

function leavesOf(node: Nodes): Nodes[] {
  return node.type === 'paragraph' || !('children' in node) ? [node] : node.children.flatMap(leavesOf);
}

/** Finds the directives of an instruction file, and drafts a check for each one that a program can enforce. */
export function readInstructionFile({ path, text }: InstructionFile, _project: Project): Reading {
  const leaves = leavesOf(fromMarkdown(text));
  const directives = leaves.flatMap(({ type, position }): Directive[] => {
    if (type !== 'paragraph' || !position) return [];
    const sentences = text
      .slice(position.start.offset, position.end.offset)
      .replace(/\s+/g, ' ')
      .split(/(?<=[.!?]) /);
    return sentences
      .filter((sentence) => DIRECTIVE.test(sentence))
      .map((rule) => ({
        text: rule,
        line: position.start.line,
        checks: FORMS.flatMap(([form, draft]): Check[] => {
          const spans = form.exec(rule)?.slice(1);
          return spans ? [{ rule, source: path, verdict: 'NEVER', ...draft(...spans) }] : [];
        }),
      }));
  });
  const recommended = leaves.flatMap((node) =>
    node.type === 'code' && /^(?:ba|z)?sh$|^shell$/.test(node.lang ?? '') ? node.value.split('\n').filter(Boolean) : [],
  );
  return { directives, recommended };
}
