import { tmpdir } from 'node:os';
import { posix } from 'node:path';
import { anchorPaths } from '../../anchor/paths.ts';
import { strictest } from '../../base/decision.ts';
import { HOST_PLATFORM, type Platform } from '../../base/platform.ts';
import { addedLines, type TextChange } from '../../base/text-change.ts';
import { CORE_PATHS } from '../../core/policy/baseline.ts';
import { foldPath } from '../../core/policy/fold.ts';
import { APPROVALS_DIR, isWithin } from '../../core/policy/layout.ts';
import { describeProtection, type Protection } from '../../core/policy/protected-paths.ts';
import { type Access, type Files, isChange, isRead } from '../../shell/files.ts';
import { askFirst, type Finding, findingOf } from '../../shell/rule.ts';
import type { GuardContext } from '../context.ts';
import { type Place, placesOf, relativeTo } from './checkouts.ts';
import { Disk } from './disk.ts';
import { isCache, isTemporary } from './disposable.ts';
import { isEnvFile, machineRuleOf } from './machine.ts';
import { maskCheck } from './masks.ts';
import { PATH_RULES, type PathRuleId } from './rules.ts';

const VERBS: Record<Access, string> = {
  name: 'names',
  read: 'reads',
  'read-tree': 'reads',
  write: 'writes',
  create: 'creates',
  link: 'makes a link at',
  restrict: 'changes the mode of',
  delete: 'removes',
  'delete-tree': 'removes',
};

/** What a git command that was killed leaves in the git folder. Git's own advice is to remove it. */
const GIT_LEFTOVER = /\.lock$|\/gc\.(?:pid|log)$|\/\.\w+msg\.sw[op]$/;

/** One use of a path, under one of its names. */
export interface PathUse {
  access: Access;
  path: string;
  /** The path as each checkout around it sees it. */
  relatives: string[];
  /** It is where the path leads in the end, and not a symlink on the way. */
  real: boolean;
  /** It starts from a variable or a folder that is not known. */
  unplaced: boolean;
  reason: string;
}

/** A further source of path rules. */
export type PathCheck = (use: PathUse) => Finding | undefined;

/** The text that one tool call or one command puts into one file. Each function does its work only when called. */
export interface TextWrite {
  /** Where the path leads, and the shortest way to name that to the user. */
  path: string;
  shown: string;
  changes: readonly TextChange[];
  /** The path as each checkout around it sees it. */
  relatives(): string[];
  /** The file's text on disk; empty if there is none. */
  before(): string;
  /** The lines that this call adds to this file. In a command's text, `…` stands for what is not known. */
  addedLines(): string[];
}

/** A rule about the text that is written. */
export type TextCheck = (write: TextWrite) => Finding | undefined;

/** Judges paths by where they lead, and by every name that they pass through on the way. */
export class PathJudge implements Files {
  readonly platform: Platform;
  readonly home: string;
  readonly workspace: string;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly checks: PathCheck[] = [];
  /** These see changes only, so a read or a mention costs nothing. */
  readonly changeChecks: PathCheck[] = [];
  readonly textChecks: TextCheck[] = [maskCheck];
  readonly #context: GuardContext;
  readonly #disk: Disk;
  readonly #anchor: string;
  readonly #approverKey: string | undefined;

  constructor(context: GuardContext) {
    this.platform = context.platform ?? HOST_PLATFORM;
    this.#disk = new Disk(this.platform);
    const { portable } = this.platform;
    const real = (path: string): string => this.#disk.realPath(portable(path));
    this.#context = context;
    this.home = real(context.home);
    this.workspace = real(context.workspace);
    this.gitDir = real(context.gitDir ?? `${context.workspace}/.git`);
    this.commonDir = context.commonDir ? real(context.commonDir) : this.gitDir;
    this.#anchor = portable(anchorPaths(this.commonDir).root);
    this.#approverKey = context.approverKey && foldPath(real(context.approverKey).replace(/\.pub$/, ''));
  }

  get judgesNames(): boolean {
    return this.checks.length > 0;
  }

  judge(access: Access, path: string, unplaced = false, waived?: string): Finding | undefined {
    const followLast = !access.startsWith('delete') && access !== 'link';
    const routes = this.#disk.routes(path, followLast);
    const [real, named = real] = routes;
    const reason = `it ${VERBS[access]} ${this.show(named)}${named === real ? '' : `, which leads to ${this.show(real)}`}`;
    const findings = (access === 'write' ? [...routes, ...this.#hardLinksOf(real)] : routes).flatMap((route) => {
      const places = isChange(access) || this.judgesNames ? placesOf(route, this.workspace, this.#disk) : [];
      const relatives = places.map(({ relative }) => relative);
      const use = { access, path: route, relatives, real: route === real, unplaced, reason };
      const own = [...this.checks, ...(isChange(access) ? this.changeChecks : [])].map((check) => check(use));
      return [...(access === 'name' ? [] : this.#baseline(use, places)), ...own];
    });
    return strictest(findings.filter((finding) => finding !== undefined).filter(({ id }) => id !== waived));
  }

  judgeText(named: string, changes: readonly TextChange[]): Finding | undefined {
    const path = this.realPath(named);
    let text: string | undefined;
    const before = (): string => (text ??= this.textOf(path) ?? '');
    const write: TextWrite = {
      path,
      shown: this.show(path),
      changes,
      relatives: () => this.relativesOf(path),
      before,
      addedLines: () => addedLines(before(), changes),
    };
    return strictest(this.textChecks.flatMap((check) => check(write) ?? []));
  }

  /** The path as each checkout around it sees it. */
  relativesOf(path: string): string[] {
    return placesOf(path, this.workspace, this.#disk).map(({ relative }) => relative);
  }

  textOf(path: string): string | undefined {
    return this.#disk.textOf(path);
  }

  isTemporary(path: string): boolean {
    if (relativeTo(this.workspace, path) !== undefined) return false;
    return isTemporary(foldPath(path), foldPath(this.home), foldPath(this.realPath(this.platform.portable(tmpdir()))));
  }

  isOwnOrDisposable(path: string): boolean {
    if (relativeTo(this.workspace, path) !== undefined || this.isTemporary(path)) return true;
    if (isCache(foldPath(path), foldPath(this.home))) return true;
    // The inside of the repository's other worktrees counts as the workspace.
    for (let folder = posix.dirname(path); folder !== '/'; folder = posix.dirname(folder)) {
      const link = /^gitdir: (.+)/.exec(this.textOf(`${folder}/.git`) ?? '')?.[1] ?? '.git';
      if (isWithin(this.realPath(posix.resolve(this.platform.portable(link, folder))), this.commonDir)) return true;
    }
    return false;
  }

  realPath(path: string): string {
    return this.#disk.realPath(path);
  }

  kindOf(path: string): 'file' | 'folder' | undefined {
    const stats = this.#disk.stat(this.realPath(path));
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  }

  list(folder: string): readonly string[] {
    return this.#disk.list(folder);
  }

  ruleFilesIn(folder: string): string[] {
    const relative = relativeTo(this.workspace, this.realPath(folder));
    if (relative === undefined) return [];
    return this.#context.ruleFiles.flatMap((file) => relativeTo(`/${relative}`, `/${file}`) || []);
  }

  assumeLink(path: string, target: string): void {
    this.#disk.assumeLink(path, target);
  }

  /** The shortest way to name a path to the user. */
  show(path: string): string {
    const inHome = relativeTo(this.home, path);
    const inWorkspace = relativeTo(this.workspace, path);
    if (inWorkspace !== undefined) return inWorkspace || 'the workspace';
    return inHome === undefined ? path : `~/${inHome}`;
  }

  /** The rule files that are this same file under another name. */
  #hardLinksOf(path: string): string[] {
    const stats = this.#disk.stat(path);
    if (!stats?.isFile() || stats.nlink < 2) return [];
    return this.#context.ruleFiles
      .map((file) => `${this.workspace}/${file}`)
      .filter((file) => this.#disk.stat(file)?.ino === stats.ino && this.#disk.stat(file)?.dev === stats.dev);
  }

  #baseline({ access, path, reason }: PathUse, places: readonly Place[]): Array<Finding | undefined> {
    const by = (id: PathRuleId | undefined) => id && findingOf(id, PATH_RULES[id], reason);
    const folded = foldPath(path);
    const findings = [by(machineRuleOf(access, folded, foldPath(this.home), foldPath(this.workspace)))];
    if (folded === this.#approverKey && access !== 'restrict') {
      findings.push(by(isRead(access) ? 'credential-read' : 'credential-write'));
    }
    if (isRead(access) || access === 'create') return findings;
    if (access !== 'restrict' && isEnvFile(folded) && this.#holdsValues(path, places)) findings.push(by('env-file'));
    const isLeftover = access.startsWith('delete') && GIT_LEFTOVER.test(folded) && this.kindOf(path) !== 'folder';
    const inGit = (id: PathRuleId | undefined) => (isLeftover && id === 'git-folder' ? undefined : by(id));
    findings.push(inGit(this.#installationRule(access, path, folded)));
    for (const place of places) {
      findings.push(inGit(this.#recordRule(place)), this.#protectionFinding(access, place, reason));
    }
    if (places.length === 0) findings.push(this.#inheritedRuleFile(path, reason));
    return findings;
  }

  /** A Python environment is often a folder named .env, and a new one in a scratch folder is only a test's input. */
  #holdsValues(path: string, places: readonly Place[]): boolean {
    const kind = this.kindOf(path);
    return kind ? kind === 'file' : places.length > 0 || !this.isTemporary(path);
  }

  #installationRule(access: Access, path: string, folded: string): PathRuleId | undefined {
    if (relativeTo(this.#anchor, path) !== undefined) return 'ruleseal-files';
    // `install` copies the anchor's runtime from here. Removing packages is ordinary, and leaves the anchor alone.
    if (!access.startsWith('delete') && folded.includes('/node_modules/ruleseal/')) return 'ruleseal-files';
    if ([this.gitDir, this.commonDir].some((folder) => relativeTo(folder, path) !== undefined)) return 'git-folder';
    const holdsWorkspace = access === 'delete-tree' && relativeTo(path, this.workspace) !== undefined;
    return holdsWorkspace ? 'holds-guarded-files' : undefined;
  }

  #recordRule({ root, relative }: Place): PathRuleId | undefined {
    const folded = foldPath(relative);
    if (/(^|\/)\.git\/ruleseal(\/|$)/.test(folded)) return 'ruleseal-files';
    // In a second jj workspace, `.jj/repo` tells the hook where the guard is.
    if (/(^|\/)\.(?:git|jj)(\/|$)/.test(folded)) return 'git-folder';
    if (!isWithin(folded, APPROVALS_DIR)) return undefined;
    return this.#disk.stat(`${root}/${folded.split('/', 3).join('/')}`) ? 'existing-approval' : 'new-approval';
  }

  #protectionFinding(access: Access, { relative }: Place, reason: string): Finding | undefined {
    if (relative === '') return undefined;
    const { protectedPaths, ruleFiles } = this.#context;
    const own = access === 'link' ? protectedPaths.protectionOfLink(relative) : protectedPaths.protectionOf(relative);
    if (own) return this.#protected(own, reason);
    if (access !== 'delete-tree') return undefined;
    const folder = `${foldPath(relative)}/`;
    const held = [...ruleFiles, ...CORE_PATHS].find((file) => foldPath(file).startsWith(folder));
    const protection = held && protectedPaths.protectionOf(held);
    return protection ? this.#protected(protection, `${reason}, the folder of ${held}`) : undefined;
  }

  /** Agents also load instruction files from the folders above the workspace. */
  #inheritedRuleFile(path: string, reason: string): Finding | undefined {
    const name = posix.basename(path);
    if (!/\.md$/i.test(name) || relativeTo(posix.dirname(path), this.workspace) === undefined) return undefined;
    if (/^(\/private)?\/tmp$/.test(posix.dirname(path))) return undefined;
    const known = this.#context.protectedPaths.protectionOf(name)?.kind === 'known';
    return known ? findingOf('agent-settings', PATH_RULES['agent-settings'], reason) : undefined;
  }

  #protected(protection: Protection, reason: string): Finding {
    const propose = `${this.#context.invocation ?? 'ruleseal'} propose`;
    const next = `Ask the user to confirm this change, or save it for review without writing the file: give a unified diff to \`${propose} --patch - --reason TEXT\` on stdin, or to the tool propose_rule_change.`;
    return findingOf('protected-path', askFirst(describeProtection(protection), next), reason, protection.source);
  }
}
