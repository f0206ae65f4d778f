/** A line of a hunk, as it was written: `+`, `-` or a space, and then the text. */
export type HunkLine = string;

export interface Hunk {
  /** The first old line, if the header gives one. */
  start: number | null;
  lines: HunkLine[];
}

/** What a model, or a person, wrote: a diff somewhere in prose. */
export interface Answer {
  /** The files that its headers name. */
  files: string[];
  hunks: Hunk[];
  prose: string;
}

const FENCE = /^(\s*)(`{3,}|~{3,})\s*([\w-]*)\s*$/;
const GIT_HEADER =
  /^(?:diff --git |index [0-9a-f]+\.\.|new file mode |Index: |={20,}$|\*\*\* (?:Begin|End) (?:Patch|of File))/;

function fileNamed(header: string): string[] {
  const name = (header.split('\t')[0] ?? '').trim().replace(/^"|"$/g, '');
  return name === '/dev/null' ? [] : [name];
}

class AnswerReader {
  readonly files: string[] = [];
  readonly hunks: Hunk[] = [];
  readonly prose: string[] = [];
  #hunk: Hunk | null = null;
  #fence: { indent: number; mark: string } | null = null;

  /** Takes one line, and returns how many it used. */
  read(raw: string, following: string): number {
    const [line, next] = [this.#dedent(raw), this.#dedent(following)];
    if (this.#readFence(raw)) return 1;
    const update = /^\*\*\* (?:Update|Add) File: (.+)/.exec(line)?.[1];
    if (update || (line.startsWith('--- ') && next.startsWith('+++ '))) {
      this.files.push(...(update ? fileNamed(update) : [...fileNamed(line.slice(4)), ...fileNamed(next.slice(4))]));
      this.#open(null);
      return update ? 1 : 2;
    }
    if (line.startsWith('@@')) this.#open(/^@@ -(\d+)/.exec(line)?.[1] ?? null);
    else if (GIT_HEADER.test(line)) this.#hunk = null;
    else if (this.#hunk && this.#continues(line, next)) {
      if (!line.startsWith('\\ ')) this.#hunk.lines.push(/^[-+ ]/.test(line) ? line : ` ${line}`);
    } else {
      this.#hunk = null;
      this.prose.push(line);
    }
    return 1;
  }

  #dedent(line: string): string {
    const indent = this.#fence?.indent ?? 0;
    return line.slice(0, indent).trim() === '' ? line.slice(indent) : line;
  }

  #open(start: string | null): void {
    this.#hunk = { start: start === null ? null : Number(start), lines: [] };
    this.hunks.push(this.#hunk);
  }

  /** A fence behind a space is a context line: the spec has code blocks too. */
  #readFence(line: string): boolean {
    const [, space = '', mark, language = ''] = FENCE.exec(line) ?? [];
    if (!mark || (this.#hunk && space.length > (this.#fence?.indent ?? 0))) return false;
    if (this.#fence && !mark.startsWith(this.#fence.mark)) return false;
    this.#hunk = null;
    this.#fence = this.#fence ? null : { indent: space.length, mark };
    if (this.#fence && /^(?:diff|patch|udiff)$/i.test(language)) this.#open(null);
    return true;
  }

  /** A line with no marker is context that lost its space, unless the diff is over and prose has begun. */
  #continues(line: string, next: string): boolean {
    return this.#fence !== null || /^(?:[-+ #]|\\ |$)/.test(line) || /^(?:\+|--(?!-))/.test(next);
  }
}

/** Finds the diff in an answer, whether or not it has a code fence, file headers or line numbers. */
export function parseAnswer(text: string): Answer {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const reader = new AnswerReader();
  for (let index = 0; index < lines.length; ) index += reader.read(lines[index] ?? '', lines[index + 1] ?? '');
  const hunks = reader.hunks.filter((hunk) => hunk.lines.some((line) => /^[-+]/.test(line)));
  const prose = reader.prose
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  return { files: [...new Set(reader.files)], hunks, prose: prose.replace(/^\**diagnosis\**:\**\s*/i, '') };
}
