import { posix } from 'node:path';
import { absolutePath, windowsPath } from '../base/platform.ts';
import type { TextChange } from '../base/text-change.ts';
import { isWithin } from '../core/policy/layout.ts';
import { COST, TooComplex } from './budget.ts';
import { type Access, type Files, isChange } from './files.ts';
import { matchesOf } from './globs.ts';
import { isGlob, isKnown, REMOTE, STAR, shown, UNKNOWN } from './marks.ts';
import { type Finding, findingOf } from './rule.ts';
import { COMMAND_RULES, type CommandRuleId } from './rules.ts';
import type { Realm, Scope } from './scope.ts';
import type { Context, Program, Runner, Session } from './session.ts';
import { folderEmptiedBy, isVital, namesAllEntries } from './vital-folders.ts';

const MAX_PATH = 4096;
const MAX_READ_MATCHES = 500;
const STREAM = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;

/** How a command that another starts differs from it. */
export interface Launch {
  cwd?: string;
  env?: Iterable<readonly [string, string]>;
  /** Null for no input. */
  stdin?: string | null;
  realm?: Realm;
  parameters?: string[];
}

/** The name that a program is modelled under: `/usr/bin/Python3.12.exe` is `python`. */
export function programName(word: string): string {
  const name = word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    // In zsh, `=rm` is the path of rm.
    .replace(/^=|\.(?:exe|cmd|bat)$/g, '');
  return name.replace(/^(python|pip|ruby|perl|php|lua)[\d.]+$/, '$1').replace(/^(mkfs|newfs)[._].*/, '$1');
}

/** One simple command, with its words expanded. A program's model reports through it what the command would do. */
export class Call {
  readonly words: readonly string[];
  readonly name: string;
  readonly args: string[];
  readonly stdin: string | undefined;
  readonly scope: Scope;
  readonly parent: Call | undefined;
  readonly files: Files;
  /** The variables that the command sets for itself or for later ones. */
  readonly assigned = new Map<string, string>();
  /** The options by which a program that usually only reads is made to write, or to run something. */
  readonly escalations: string[] = [];
  /** It changes something that has no one path, such as a repository or the installed packages. */
  mutates = false;
  readonly #depth: number;
  readonly #session: Session;
  readonly #runner: Runner;

  constructor(words: readonly string[], context: Context, session: Session, runner: Runner) {
    this.words = words;
    this.name = programName(words[0] ?? '');
    this.args = words.slice(1);
    this.stdin = context.stdin;
    this.scope = context.scope;
    this.parent = context.parent;
    this.files = session.files;
    this.#depth = context.depth;
    this.#session = session;
    this.#runner = runner;
  }

  /** Reports a baseline rule. `reason` finishes a sentence about the command, and quotes no argument. */
  flag(id: CommandRuleId, reason: string): void {
    if (this.scope.realm !== 'container') this.report(findingOf(id, COMMAND_RULES[id], reason));
  }

  report(finding: Finding): void {
    this.#session.record('command', this.words.slice(0, 100).join(' '), this.#depth, finding);
  }

  /** Pays for work that grows with the size of a text, and with the number of its items. */
  spendOn(text: string, items = 0): void {
    this.#session.budget.spend(items);
    this.#session.budget.spendOn(text);
  }

  /** The absolute path that a word names. The kernel refuses a word past its limit, so that one names nothing. */
  resolve(word: string): string {
    if (this.scope.cwd.length > MAX_PATH) throw new TooComplex('it changes folder too often to follow');
    if (word.length > MAX_PATH) return `/${UNKNOWN}`;
    return (this.scope.readsWindowsPaths ? windowsPath : absolutePath)(word, this.scope.cwd);
  }

  isFolder(word: string): boolean {
    const path = this.resolve(word);
    if (/\/\.{0,2}$/.test(path) || this.#session.folders.has(posix.resolve(path))) return true;
    return this.files.kindOf(path) === 'folder';
  }

  /** The absolute paths that a word names: itself, and what it matches if it is a glob. */
  paths(word: string, limit?: number): string[] {
    const path = this.resolve(word);
    if (!isGlob(path)) return [path];
    const matches = matchesOf(path, this.files, this.#session.budget, limit);
    // `.env*` is meant for `.env`, whether or not that is there yet.
    const stem = /[^/.\uE004]\uE004$/.test(path) ? [path.slice(0, -STAR.length)] : [];
    return [path, ...stem, ...matches];
  }

  /** Whether nothing was at the path before the line began, or a test before this command says so. */
  isMissing(word: string): boolean {
    const path = posix.resolve(this.resolve(word));
    return path === this.scope.missing || !this.files.kindOf(this.resolve(word));
  }

  get newCheckouts(): Set<string> {
    return this.#session.checkouts;
  }

  /** Notes a clone or a worktree that the command makes, unless something is there already. */
  makeCheckout(word: string): void {
    const path = this.files.realPath(this.resolve(word));
    if (this.files.list(path).length === 0 && (isKnown(path) || this.files.isTemporary(path)))
      this.newCheckouts.add(path);
  }

  isInNewCheckout(word: string): boolean {
    const path = this.files.realPath(this.resolve(word));
    return [...this.newCheckouts].some((checkout) => isWithin(path, checkout));
  }

  #isUnplaced(word: string): boolean {
    return (
      word.startsWith(UNKNOWN) || (this.scope.cwd.includes(UNKNOWN) && this.resolve(word).startsWith(this.scope.cwd))
    );
  }

  /** Judges an access to the path that a word names, by every rule but the `waived` one. */
  touch(access: Access, word: string | undefined, waived?: string): void {
    if (!word || word === '-' || this.scope.realm !== 'local') return;
    if (access === 'name' && !this.files.judgesNames) return;
    const named = this.resolve(word);
    if (word.length > MAX_PATH || STREAM.test(named)) return;
    const harmless =
      !isChange(access) && !this.files.judgesNames && isWithin(posix.resolve(named), this.files.workspace);
    for (const path of harmless ? [named] : this.paths(word, isChange(access) ? undefined : MAX_READ_MATCHES)) {
      this.#session.budget.spend(COST.path + path.length / 4);
      const finding = this.files.judge(access, path, this.#isUnplaced(word), waived);
      if (finding || path === named) this.#session.record(access, posix.resolve(path), this.#depth + 1, finding);
    }
  }

  /** Judges a read, and returns what is known of the content. */
  read(word: string, access: 'read' | 'read-tree' = 'read'): string {
    if (/^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/.test(word)) return this.stdin ?? UNKNOWN;
    this.touch(access, word);
    if (/^\/dev\/(?:tcp|udp)\//.test(word)) return REMOTE;
    this.#session.lastRead = this.resolve(word);
    return this.written(word) ?? (word === '/dev/null' ? '' : UNKNOWN);
  }

  /** The file that was read last, and so most likely the one that is piped or redirected in. */
  get lastRead(): string | undefined {
    return this.#session.lastRead;
  }

  /** What an earlier part of the line put into a file. */
  written(word: string): string | undefined {
    return this.#session.contents.size > 0 ? this.#session.contents.get(posix.resolve(this.resolve(word))) : undefined;
  }

  write(word: string | undefined, content = UNKNOWN, append = false): void {
    this.touch('write', word);
    if (word) this.fill(word, content, append);
  }

  /** Judges and remembers the content of a file whose path has been judged. */
  fill(word: string, content: string, append: boolean): void {
    this.judgeText(word, { text: content, replaces: append ? '' : undefined });
    this.remember(word, (append ? (this.written(word) ?? `${UNKNOWN}\n`) : '') + content);
  }

  judgeText(word: string, change: TextChange): void {
    const path = this.resolve(word);
    if (change.text.length <= UNKNOWN.length || this.scope.realm !== 'local' || STREAM.test(path)) return;
    const finding = this.files.judgeText(path, [{ ...change, text: shown(change.text) }]);
    if (finding) this.#session.record('write', posix.resolve(path), this.#depth + 1, finding);
  }

  remember(word: string, content: string): void {
    this.spendOn(content);
    if (word !== '/dev/null') this.#session.contents.set(posix.resolve(this.resolve(word)), content);
  }

  makeFolder(word: string): void {
    this.touch('create', word);
    this.#session.folders.add(posix.resolve(this.resolve(word)));
  }

  remove(word: string, recursive: boolean): void {
    const path = this.resolve(word);
    if (word !== '' && (recursive || namesAllEntries(path))) {
      this.#session.budget.spend(COST.path);
      const folder = folderEmptiedBy(path, this.files);
      const matches = isGlob(folder) && folder.split('/').length <= 3 ? this.paths(folder) : [folder];
      const vital = matches.find((match) => isVital(match, this.files));
      if (vital) {
        this.flag('delete-root-or-home', `it removes everything in ${vital}`);
        return;
      }
      if (recursive && folder === this.files.workspace && this.scope.realm === 'local') {
        this.flag('discard-work', 'it removes everything in the workspace');
      }
    }
    this.touch(recursive ? 'delete-tree' : 'delete', word);
  }

  /** Judges deleting all that is below a path, for good. A move is only a `remove`. */
  erase(word: string, recursive = true): void {
    this.remove(word, recursive);
    if (word === '' || word.length > MAX_PATH || this.scope.realm !== 'local' || this.#isUnplaced(word)) return;
    const { files } = this;
    const path = folderEmptiedBy(this.resolve(word), files);
    if (files.isOwnOrDisposable(path) || this.isInNewCheckout(path)) return;
    const kind = files.kindOf(path);
    if (kind ? kind === 'file' && recursive : this.#session.folders.has(path) || this.written(path) !== undefined)
      return;
    this.flag(
      'delete-outside-workspace',
      `it removes ${path}, which is not in the workspace, a temporary folder or a cache`,
    );
  }

  /** The same command, as it goes on after changing its own folder or environment. */
  within(launch: Launch): Call {
    const context = { ...this.#contextFor(launch), depth: this.#depth };
    return new Call(this.words, context, this.#session, this.#runner);
  }

  /** Judges a command that this one starts, and returns its output. */
  run(words: readonly string[], launch: Launch = {}): string {
    return words.length === 0 ? UNKNOWN : this.#runner.command([...words], this.#contextFor(launch));
  }

  /** Judges a script that this command hands to a new shell, and returns its output. */
  script(text: string, launch: Launch = {}): string {
    return this.#runner.script(text, this.#contextFor(launch));
  }

  /** Judges a script or a command that runs in this very shell. */
  evaluate(code: string | string[]): string {
    const context = { scope: this.scope, stdin: this.stdin, depth: this.#depth + 1, parent: this };
    return typeof code === 'string' ? this.#runner.script(code, context) : this.#runner.command(code, context);
  }

  /** For a shell that is not sh, and that this call stands for: judges one of its commands, by `model` if it is built in. */
  perform(words: string[], stdin?: string, model?: Program, assigned?: Iterable<[string, string]>): string {
    const context = { scope: this.scope, stdin, depth: this.#depth + 1, parent: this };
    return this.#runner.command(words, context, assigned, model);
  }

  #contextFor({ cwd, env = [], stdin = this.stdin, realm, parameters }: Launch): Context {
    const scope = this.scope.fork(this.#session.budget);
    if (cwd !== undefined) scope.cwd = this.resolve(cwd);
    if (realm && scope.realm !== 'container') scope.realm = realm;
    if (parameters) scope.parameters = parameters;
    for (const [name, value] of env) scope.export(name, value);
    return { scope, stdin: stdin ?? undefined, depth: this.#depth + 1, parent: this };
  }
}
