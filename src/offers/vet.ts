import * as v from 'valibot';
import { isContentFault } from '../base/errors.ts';
import { type Check, kindOf } from '../checks/check.ts';
import { formatCheck, parseCheck } from '../checks/file.ts';
import { checkSchema } from '../checks/schema.ts';
import { checksStopping, findContradiction } from '../guard/checks/examples.ts';
import type { InstructionFile } from '../reader/reading.ts';
import { sentencesIn } from '../reader/sentence.ts';
import { findSecrets } from '../secrets/scan.ts';

/** A check that may be offered, with the text of its file. */
export interface Tested {
  check: Check;
  content: string;
}

export interface Refused {
  draft: unknown;
  refusal: string;
}

export interface Sorted {
  passed: Tested[];
  refused: Refused[];
}

/** Everyday work, which no instruction file means to stop. It catches a check that is far too wide. */
const EVERYDAY = ['ls', 'cat README.md', 'git status', 'git diff', 'git log -1'];

/** The tests that every offered check passes, whoever wrote it: the built-in reader, a model or the critic. */
export class Vetter {
  readonly #file: InstructionFile;
  readonly #recommended: readonly string[];
  readonly #holds: (sentence: string) => boolean;

  /** `recommended` are the commands that the file tells the agent to run. */
  constructor(file: InstructionFile, recommended: readonly string[]) {
    this.#file = file;
    this.#recommended = [...new Set([...EVERYDAY, ...recommended])];
    this.#holds = sentencesIn(file.text);
  }

  /** The drafts are untrusted. Their source and their scope are set here, whatever they say. */
  async sort(drafts: readonly unknown[]): Promise<Sorted> {
    const sorted: Sorted = { passed: [], refused: [] };
    for (const draft of drafts) {
      const result = await this.#vet(draft);
      if ('check' in result) sorted.passed.push(result);
      else sorted.refused.push({ draft, ...result });
    }
    return sorted;
  }

  async #vet(draft: unknown): Promise<Tested | { refusal: string }> {
    const { path, folder } = this.#file;
    if (typeof draft !== 'object' || !draft || Array.isArray(draft)) return { refusal: 'it is not a mapping of keys' };
    const parsed = v.safeParse(checkSchema, { ...draft, version: 1, source: path, folder: folder || undefined });
    if (!parsed.success) return { refusal: `${v.getDotPath(parsed.issues[0]) ?? 'it'} ${parsed.issues[0].message}` };
    const scoped = this.#limitToFiles(parsed.output);
    if (!scoped) return { refusal: `${path} holds only for some files, and this check is about none` };
    const content = formatCheck(scoped);
    try {
      const { check } = parseCheck(Buffer.from(content), 'the check');
      const refusal = await this.#whyRefused(check, content);
      return refusal ? { refusal } : { check, content };
    } catch (error) {
      if (!isContentFault(error)) throw error;
      return { refusal: error.message };
    }
  }

  #limitToFiles(check: Check): Check | undefined {
    const { files } = this.#file;
    const kind = kindOf(check);
    if (!files || kind === 'path') return check;
    return kind === 'command' ? undefined : { ...check, in: check.in ?? files };
  }

  async #whyRefused(check: Check, content: string): Promise<string | undefined> {
    if (!this.#holds(check.rule)) return `its rule is not a sentence of ${check.source}: quote it word for word`;
    if (findSecrets(Buffer.from(content)).length > 0 || content.includes('[redacted:')) return 'it holds a secret';
    if (check.passes.length === 0) return 'it has no example under passes';
    const contradiction = await findContradiction(check);
    if (contradiction) return `its example ${contradiction[1]}`;
    // The file may well tell the agent to run what an order or a branch check holds back only for the moment.
    const commands = check.after || check.branch ? EVERYDAY : this.#recommended;
    const stopping = checksStopping([check], check.folder);
    for (const command of commands) {
      if ((await stopping({ action: { kind: 'shell', command } })).length > 0)
        return `it stops \`${command}\`, which ${EVERYDAY.includes(command) ? 'is everyday work' : `${check.source} tells the agent to run`}`;
    }
    return undefined;
  }
}
