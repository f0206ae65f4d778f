// What a line that imports a module looks like, in the common languages.

import { escapeRegex } from './prose.ts';
import type { Sign } from './sign.ts';

export function importSign(name: string, isExact: boolean): Sign {
  const module = escapeRegex(name);
  const quoted = String.raw`\b(?:from|import|require)[\s(]*['"](?:node:)?${module}${isExact ? `['"]` : `['"/]`}`;
  const bare = String.raw`^\s*(?:import|from|use|using)\s+(?:static\s+)?(?:(?:com|org)\.(?:\w+\.)*)?${module.replaceAll('-', '_')}\b`;
  return {
    regex: [
      quoted,
      ...(name === 'ioutil' ? [String.raw`\bioutil\.[A-Z]`] : []),
      ...(/^[\w.:-]+$/.test(name) ? [bare] : []),
      ...(/\/|^(?:testify|logrus|zerolog|gomock|ioutil)$/.test(name)
        ? [
            String.raw`^\s*(?:import )?(?:\w+ )?"(?:[\w.]+/[\w/-]*)?${module}${isExact ? '' : String.raw`(?:/\w+)?`}"(?:\s*//.*)?$`,
          ]
        : []),
    ],
    // A rule against this framework leaves its mocks, which every framework uses.
    unless_regex: name === 'unittest' ? [String.raw`\bmock\b`] : undefined,
    stops: `import x from '${name}'`,
  };
}

/** An import of one of these names from the module. Its other names stay allowed. */
export function namedImportSign(names: readonly string[], from: string): Sign | undefined {
  if (!names.every((name) => /^\w+$/.test(name)) || !/^[\w@~][\w@/.:-]*$/.test(from)) return undefined;
  const [name, module] = [String.raw`\b(?:${names.join('|')})\b`, escapeRegex(from)];
  return {
    regex: [String.raw`\bimport .*${name}.* from ['"]${module}['"]`, String.raw`\bfrom ${module} import .*${name}`],
    stops: `import { ${names[0]} } from '${from}';`,
    passes: `import { other } from '${from}';`,
  };
}

/** A line that brings in one of these parts of the project, by its folder, package, namespace or Gradle project. */
export function partImportSign(names: readonly string[]): Sign {
  const name = `(?:${names.map((one) => escapeRegex(one).replace(/[-_]/g, '[-_]?').replace(/s$/, 's?')).join('|')})s?`;
  return {
    regex: [
      String.raw`(?i)(?:\b(?:from|import|require|include)[\s(]*|^\s*(?:\w+ )?)['"<](?:[^'"\s]*/(?:\w+-)?)?${name}[/'"]`,
      String.raw`(?i)^\s*(?:from|import|use|using) (?:\w+(?:\.|::|\\))*${name}(?:[.:\\;]| import |$)`,
      String.raw`(?i)\bproject(?:s\.|\(['"]:)${name}\b`,
    ],
    stops: `import x from '@/${names[0]}/x'`,
  };
}

/** An import whose path goes through a folder of this name. */
export function folderImportSign(name: string): Sign {
  return {
    regex: [
      String.raw`\b(?:from|import|require)[\s(]*['"](?:[.@~][^'"]*/|src/)?${name}['"/]`,
      String.raw`^\s*(?:from|import) [\w.]*\b${name}(?:\.\w| import )`,
      String.raw`^\s*(?:import )?(?:\w+ )?"\w+\.\w+/\S+/${name}(?:/\S+)?"$`,
    ],
    isLoose: true,
    stops: `import x from '@/${name}/x'`,
  };
}
