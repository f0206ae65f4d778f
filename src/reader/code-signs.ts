// What a line looks like that uses the code in a span.

import { folderImportSign, importSign, namedImportSign } from './imports.ts';
import { keywordSign } from './keywords.ts';
import { isNamedLibrary } from './library-names.ts';
import { DOCS } from './limits.ts';
import { isPath } from './names.ts';
import { isSketch, sampleSign } from './placeholders.ts';
import { escapeRegex } from './prose.ts';
import { shapeSign } from './shapes.ts';
import type { Sign } from './sign.ts';
import { verbSign } from './verb-signs.ts';
import { LIBRARY } from './vocabulary.ts';

export const COMMIT_TYPE =
  /^(?:feat|fix|chore|docs|refactor|test|ci|perf|build|style)(?::|\(.*\):|(?<=feat|fix|chore)\()/;
export const KNOWN_LIBRARY = new RegExp(`^${LIBRARY}$`);
const NODE_MODULE = /^(?:fs|stream|timers|dns|readline)\/promises$/;
const MODULE = /^(?:@[\w.-]+\/)?[a-z][\w-]*(?:[/.:]{1,2}[\w-]+)*$/;
const COMMENT =
  /^(?:#\s|\/\/|\/\*|<!--)|^@(?:ts|psalm|phpstan)-|^@(?:author|since|version|param|returns?|var|throws|package|type|todo|inheritdoc)\b|^(?:eslint|biome|oxlint|prettier)-|^(?:noqa|nolint|TODO|FIXME|XXX|HACK)\b|^(?:type|pyright|pragma): /;
/** Code that no English sentence and no ordinary name holds by chance. */
const DISTINCT =
  /\w(?:\.|::|->)[\w*$]|^__\w|\w(?:::|->)$|[a-z][A-Z]|[A-Z]{2}[a-z]|[a-z0-9]_[a-z]|^[A-Z][A-Z_]{2,}$|[\w\]][([<!]|^[@#!.:<][\w[]|\w \(|^[a-z]+ [\w*{=:]|^_ :?=|\w-\w+-\w|^\w+:(?:$| :\w)|\w\{\}|\w:[\d/]|^[!=]==? \w|^\w+ [!*=]$|^[A-Z]{3,} [\w*]|^[A-Z]\w+ [a-z]|^\$[A-Z_]{4}|^[A-Z]\w*\d|^\[[A-Z]|^\*\*\w|^[a-z-]+: [a-z]+$/;
/** Calls that every program is full of. A rule that names one means it for one kind of object. */
const COMMON_CALL =
  /^\.?(?:on|get|set|map|filter|find|push|add|run|output|new|len|str|int|use|log|error|call|join|split|format|string|update|create|delete|save|read|write|open|close|main|init|test|it|describe)\($/i;
/** Functions whose names are English words. Only a call counts, and not a method of the same name. */
const PLAIN_CALL =
  /^(?:fetch|exec|spawn|alert|confirm|prompt|exit|die|dd|dump|env|printf|sprintf|strcpy|malloc|getattr|setattr|hasattr|isinstance|cast|input|atob|btoa)(?:\(\))?$/;
const COMMON_NAME =
  /^(?:String|Error|Object|Array|Map|Set|List|Result|Option|Type|Text|Button|View|Equal|Margin|None|True|False|Some|Self|Vec|API|URL|JSON|HTTP|SQL|PATH)$/;

const COMMON_WORD =
  /^(?:this|self|super|true|false|null|nil|none|undefined|void|async|await|return|import|export|const|let|var|for|while|switch|try|catch|except|else|class|type|data|value|name|item|result|user|config|path|file|default|public|private|static|master|latest|bool|float|number|list|dict|context|ctx|err|req|res|dev|prod|build|start|major|minor|patch|\w+ing|\w+ed)$/i;

/** A comment that stands for code that was left out. */
const LEFT_OUT = /^(?:\/\/|#|\/\*) ?(?:\.\.\.|…)? ?(?:existing|rest of|remaining) /i;
const LEFT_OUT_SIGN: Sign = {
  regex: [String.raw`(?i)^\s*(?://|#|/\*) ?\.\.\. ?(?:existing|rest of|remaining) `],
  inComments: true,
  stops: '// ... existing code ...',
  passes: '// Keeps existing rows.',
};

/** The part of a code sample that every use of it holds: `Optional[` for `Optional[str]`. */
function stemOf(code: string, wanted: readonly string[]): string {
  const sample = code.replace(/^[a-z]: (?=[A-Z]\w+\[)|\s*(?:\.\.\.|…).*/g, '');
  const [callee = ''] = /^[\w$.:@!-]+[([<]/.exec(sample) ?? [];
  const inner = sample.slice(callee.length).replace(/[)\]>;]+$|^<(?=\w+>)/g, '');
  const isSample =
    !/^dyn\b|^impl\b|^(?:[uif](?:\d+|size)|bool)$/.test(inner) &&
    /^(?:[a-z]\w*|[A-Z]|[1-5]\d\d|Any|Type|["'][^"'\\]*["'])?(?:, ?\w+)*$/.test(inner) &&
    !/^string, ?(?:unknown|any)$/.test(inner) &&
    !/^(?:true|false|null|nil|undefined|self|["'][A-Z_]{4,}["'])$/.test(inner);
  const isShared = wanted.some((other) => other.includes(callee));
  if (callee && isSample && !isShared) return /^\w+\.\w+\.\w/.test(callee) ? callee.slice(0, -1) : callee;
  if (/^(?:throw )?new [\w.]+\(\)$/.test(sample)) return sample.slice(0, -1);
  if (callee && !inner) return sample;
  return sample.replace(/^<(\w+) ?\/?>$/, '<$1').replace(/(?<=\w \(\w+)\)$|(?<=^except \w+):$|(?<=:)\)$/, '');
}

/** A plain name counts where it is imported, called or reached into. */
function nameSign(name: string, wanted: readonly string[]): Sign | undefined {
  if (
    !/^[A-Za-z][a-z\d]{2,}$|^[a-z]+-[a-z]+$/.test(name) ||
    COMMON_CALL.test(`${name}(`) ||
    COMMON_WORD.test(name) ||
    wanted.includes(name)
  )
    return undefined;
  const { regex = [], stops } = importSign(name, false);
  return {
    regex: [...regex, String.raw`(?:^|[^\w.>])${name}(?:\(|\.\w+\(|::\w)`],
    isCommon: true,
    isLoose: true,
    stops,
  };
}

/** `words` are those around the code in its clause, and `wanted` is the code that the clause asks for. */
export function signOf(code: string, words: string, wanted: readonly string[]): Sign | undefined {
  const sign = namedSign(code, words, wanted);
  const isSample = sign ? !sign.regex && /\(.|[ =].*\(|\w=/.test(sign.text?.[0] ?? '') : /\w(?:=|<\w+>|\(.)/.test(code);
  return (isSample && !COMMIT_TYPE.test(code) && shapeSign(code, wanted)) || sign;
}

function namedSign(code: string, words: string, wanted: readonly string[]): Sign | undefined {
  const [, quoted] = /^"([a-z][\w./-]*)"$/.exec(code) ?? [];
  if (quoted && /\bimport/i.test(words))
    return { regex: [String.raw`^\s*(?:import )?"${escapeRegex(quoted)}"$`], stops: `import "${quoted}"` };
  // The name before the method only stands for a value.
  const [, method] = /^(?:[a-z](?=\.\w+\(\) [=!<>]=? \d$)|\w+<T>)(\..+)$/.exec(code) ?? [];
  if (method) return { text: [method], stops: code };
  // A method is often written after its class, and called on a value.
  const [, member] =
    /^(?:String|Array|Optional)[.#]((?!from|of|is[A]|raw|format|valueOf|empty|join)[a-z]\w+)\(\)$/.exec(code) ?? [];
  if (member) return { regex: [String.raw`(?:\b[a-z]\w*|\))\.${member}\(`], stops: `a.${member}()` };
  if (/^#\[(?:allow|expect)\]$/.test(code)) return { text: [code.replace(']', '(')], stops: code.replace(']', '(a)]') };
  const [, variant] = /^(dark|hover|focus):$/.exec(code) ?? [];
  if (variant) return { regex: [String.raw`["'\s]${variant}:[a-z]+-`], stops: `class="${variant}:bg-black"` };
  if (/^[\w:-]+="\[\]"$/.test(code)) return { text: [code.slice(0, -2)], stops: code };
  // A type of Flow.
  if (/^\$[A-Z][a-z]+[A-Z]\w+(?:<>)?$/.test(code)) return { text: [code.replace('>', '')], stops: code };
  // A namespace of PHP.
  if (/^\\?(?:[A-Z]\w+\\){2,}\w*$/.test(code)) return { text: [code.replace(/^\\/, '')], stops: code };
  // A class of the JVM is imported, and then named without its package.
  const [, short] = /^(?:[a-z]\w*\.){2,}([A-Z]\w+\.[a-z]\w+)(?:\(.*\))?$/.exec(code) ?? [];
  if (short) return { text: [short], stops: code };
  const [, part] = /^\*(\.\w+\.)\*$/.exec(code) ?? [];
  if (part) return { regex: [`^import .*${escapeRegex(part)}`], stops: `import a${part}B;` };
  if (code === 'import _')
    return { regex: [String.raw`^\s*(?:import )?_ "`], unless_regex: ['"embed"'], stops: 'import _ "a"' };
  // It is the `!` after the call that is ruled out.
  const [, asserted] = /^([\w.]+)\((?:\.\.\.)?\)!$/.exec(code) ?? [];
  if (asserted)
    return {
      regex: [String.raw`${escapeRegex(asserted)}\(.*\)!(?:[^=]|$)`],
      stops: `${asserted}(a)!`,
      passes: `${asserted}(a)`,
    };
  const sample = sampleSign(code);
  if (sample) return sample;
  if (/^\*[A-Z]\w{3,}$/.test(code)) return { regex: [String.raw`\w${code.slice(1)}\b`], stops: `One${code.slice(1)}` };
  if (/^(?:e\.g|i\.e|etc)\.$/.test(code)) return { text: [code], in: [DOCS], stops: code };
  if (/^#{2,4} [A-Z][\w ]+$/.test(code)) return { text: [code], in: [DOCS], inComments: true, stops: code };
  // A path of Rust or C++ is imported, and its last part is then used alone.
  const [, generic] = /^(?:\w+::){2,}([A-Z]\w+<\w+>)$/.exec(code) ?? [];
  if (generic) return { text: [generic], stops: code };
  // What is imported by name is a function, and no module.
  if (/\bimport/i.test(words) && (PLAIN_CALL.test(code) || /^[a-z]+[A-Z][a-z]\w+$/.test(code)))
    return { regex: [String.raw`\bimport .*\b${escapeRegex(code)}\b`], stops: `import { ${code} } from 'x'` };
  if (code === 'node:') return { regex: [`['"]node:`], stops: "import fs from 'node:fs'" };
  // With nothing in its place, it is about some values only.
  if (code === 'null' && wanted.length === 0) return undefined;
  const keyword = verbSign(code, words) ?? keywordSign(code);
  if (keyword) return keyword;
  const isGoPackage =
    /^[a-z]+(?:\.[a-z]+)+\/[\w./-]+$/.test(code) ||
    /^(?:(?:io|encoding|math|crypto)\/[a-z]+|os\/exec|gopkg\.in\/[\w.]+)$/.test(code) ||
    (/^[a-z]+\/[a-z]+$/.test(code) && wanted.some((other) => /^\w+\.\w+\/|^[a-z]+\/[a-z\d/]+$/.test(other)));
  const saysImport =
    isGoPackage || /\b(?:import\w*|depend\w*|librar(?:y|ies)|packages?|crates?|modules?)\b(?!-level)/i.test(words);
  const [, family] = /^(@[\w/-]+|next|react-native)\/\*$/.exec(code) ?? [];
  if (family) return importSign(family, false);
  if (/^(?:\.\.\/)+$/.test(code) && saysImport)
    return { regex: [String.raw`\bfrom ['"]${escapeRegex(code)}`], stops: `import x from '${code}x'` };
  const [, parent] = /^\.\.\/([\w-]+)\/\*$/.exec(code) ?? [];
  if (parent) return { regex: [String.raw`\bfrom ['"](?:\.\./)+${parent}/`], stops: `import x from '../${parent}/x'` };
  const [, folder] = /^(?:[\w-]+\/)*([\w-]+)\/(?:\*+)?$/.exec(code) ?? [];
  if (folder && /\bimport/i.test(words)) return folderImportSign(folder);
  if (/^<[A-Z_-]{3,}>$/.test(code) || (code === '<script>' && !/\btags?\b|\binline\b/i.test(words))) return undefined;
  if (/^#!\/|^[AL]?GPL-\d/.test(code)) return { text: [code], inComments: true, stops: code };
  if (LEFT_OUT.test(code)) return LEFT_OUT_SIGN;
  if (/^<[abip]>$/.test(code)) return { regex: [`${code.slice(0, 2)}[ >]`], stops: code };
  if (/^import (?:type )?\* as [A-Z\w]+ from ["'](?:\.\.\.|…)/.test(code))
    return { regex: [String.raw`^import (?:type )?\* as\b`], stops: "import * as x from 'x'" };
  if (/^\| ?(?!head|tail|grep)[a-z]{3,}$/.test(code))
    return { regex: [String.raw`\| ?${code.slice(1).trim()}\b`], stops: code };
  if (/^--[a-z-]+\*$/.test(code))
    return { regex: [String.raw`var\(${code.slice(0, -1)}`], stops: `var(${code.slice(0, -1)}a)` };
  const [, imported] = /^import (?:\.\.\.|…) from ['"]([^'"]+)/.exec(code) ?? [];
  if (imported) return importSign(imported, true);
  const [, names, module = ''] = /^import \{ ?([\w, ]+?) ?\} from ['"]([^'"]+)/.exec(code) ?? [];
  if (names) return namedImportSign(names.split(/, ?/), module);
  const [, source = '', members] = /^from ([\w.]+) import (\w+(?:, \w+)*)$/.exec(code) ?? [];
  if (members) return namedImportSign(members.split(', '), source);
  if (/^as unknown as\b/.test(code)) return { text: ['as unknown as'], stops: 'a as unknown as B' };
  // What follows the gap is the point of `try { … } catch`, and `feat:` belongs to commit messages.
  if (
    /(?:\.\.\.|…)(?!<\/).*\w|^(?:if|for|while) .*(?:\.\.\.|…)|^(?:get|set|is|test)_\*$/.test(code) ||
    COMMIT_TYPE.test(code) ||
    isSketch(code) ||
    /^(?!from |import |use |for \w+ in \w+$)(?:.*\b\w+ \w+ \w+ \w)/.test(code)
  )
    return undefined;
  if (/^index\.[jt]sx?$/.test(code)) return undefined;
  if (
    KNOWN_LIBRARY.test(code) ||
    NODE_MODULE.test(code) ||
    (MODULE.test(code) &&
      (saysImport || /^@|^node:/.test(code)) &&
      !COMMENT.test(code) &&
      (!code.startsWith('@') || code.includes('/')))
  )
    return importSign(
      code,
      wanted.some((other) => other.startsWith(`${code}/`)) || /entry point|root|barrel/.test(words),
    );
  // What must not be written out in full is to be imported.
  if (/^[a-z]+(?:\.\w+){2,}$/.test(code) && /\binline\b|\bqualified\b/i.test(words))
    return { text: [code], unless_regex: [String.raw`^\s*import\b`], stops: code };
  // A method of PHP, and attributes of markup.
  if (/^->\w{4,}\(\)$/.test(code)) return { text: [code.slice(0, -1)], isLoose: true, stops: code };
  if (/^(?:android|app|tools):\w+$/.test(code)) return { text: [`${code}=`], stops: `${code}="a"` };
  if (/^[a-z-]{4,}="[\w-]+"$/.test(code)) return { text: [code], isCommon: true, stops: code };
  const inComments = COMMENT.test(code);
  if (PLAIN_CALL.test(code) && !wanted.includes(code)) {
    const name = code.replace('()', '');
    return {
      regex: [String.raw`(?:^|[^\w.:>$]|\bwindow\.)${name}\(`],
      unless_regex: [String.raw`\b(?:def|function|fn|func) ${name}\(`],
      stops: `${name}(x)`,
      passes: `client.${name}(x)`,
    };
  }
  if (
    /^(?:List|Dict|Set|Tuple|Type|Optional|Union)$/.test(code) &&
    wanted.some((other) => /^(?:list|dict|set|tuple|type)\b|\|/.test(other))
  )
    return { text: [`${code}[`], stops: `${code}[int]` };
  if (
    (isPath(code) && !inComments) ||
    /^["']|^\$(?!_[A-Z]|GLOBALS|this->|\w+\.\$)|^-|^_(?!_\w| :?=)|(?<!_)[_-]$|\b(?:foo|bar|xxx)(?!_)|\$\{| = .*[a-z]\(/i.test(
      code,
    )
  )
    return undefined;
  if (/^(?:\/\/|#) ?([-=*#])\1{2,}$/.test(code))
    return { text: [code.replace(/(.)\1{3,}$/, '$1$1$1')], inComments: true, stops: code };
  if (/^std::\w+\*$/.test(code))
    return { regex: [String.raw`\b${code.slice(5, -1)}\w*!`], stops: `${code.slice(5, -1)}!()` };
  if (/^[\w.:-]{4,}\*$/.test(code))
    return { regex: [String.raw`\b${escapeRegex(code.slice(0, -1))}\w`], stops: `${code.slice(0, -1)}x` };
  // A one-word argument is an option, and the rule is about that option.
  const [, call, option] = /^([\w.]{6,})\(['"]([a-z]{4,})['"]\)$/.exec(code) ?? [];
  if (call) return { regex: [String.raw`${escapeRegex(call)}\(['"]${option}['"]`], stops: code, passes: `${call}()` };
  const stem = stemOf(code.replace(/(?<=[a-z]\.)X$/, ''), wanted);
  // A plain name counts when the sentence names its like: `text-primary`, not `text-white`.
  const isType = /^[A-Z][a-z]{2,}$|^[a-z]+-[a-z0-9]+$/.test(stem) && wanted.length > 0;
  if (
    stem.length < 3 ||
    stem.length > (/^[\w.]+$/.test(stem) ? 80 : 40) ||
    COMMON_CALL.test(stem) ||
    COMMON_NAME.test(stem) ||
    /\w\*|<\w+>./.test(stem)
  )
    return undefined;
  if (!inComments && !isType && !DISTINCT.test(stem))
    return /\b(?:call|function|import)|intrinsic/i.test(words) ||
      isNamedLibrary(stem) ||
      wanted.some((other) => /\w[.(]/.test(other))
      ? nameSign(stem, wanted)
      : undefined;
  // Python often imports a name from its module, and then uses it alone.
  const [, home, own] =
    /^(typing|collections|dataclasses|pathlib|enum|abc|unittest\.mock)\.([A-Z]\w+)$/.exec(stem) ?? [];
  const regex = home ? [String.raw`^\s*from ${escapeRegex(home)} import .*\b${own}\b|\b(?:t|tp)\.${own}\b`] : undefined;
  // A method that is named after its type is called on a variable, which mostly has that name.
  const variable = /^(?:Logger|Context|Client|Session|Config)\.[A-Z]/.test(stem)
    ? [stem.replace(/^./, (first) => first.toLowerCase())]
    : [];
  return {
    text: [stem, ...variable],
    regex,
    inComments,
    isCommon: /^\.?[a-z]+\(?$|^[A-Z][a-z]+$/.test(stem),
    stops: code,
  };
}
