import { describe } from 'vitest';
import { enforces, givesNoCheck } from './support.js';

describe('a sample stands for every line of its shape', () => {
  enforces([
    ['Never use `await import()`.', "a.ts << await import('./b.js');", "a.ts << import b from './b.js';"],
    ['Never use `reply()->json()`.', 'a.php << return reply()->json($rows);', 'a.php << return reply()->view();'],
    ['Never use `text.substring(0, n)`.', 'A.java << name.substring(0, width)', 'A.java << name.substring(2)'],
    ['Never use `new List<T>()`.', 'A.cs << var a = new List<string>();', 'A.cs << List<string> a = [];'],
    ['Never pass `verify=False`.', 'a.py << get(url, verify = False)', 'a.py << get(url, verify=True)'],
    ['Never use `Object.keys(obj).length`.', 'a.js << Object.keys(a.rows).length', 'a.js << Object.keys(a).map(f)'],
    ['Never use `Name::parse("...")`.', 'a.rs << Name::parse("a")', 'a.rs << Name::parse(input)'],
    ['Never use `Vec<bool>`.', 'a.rs << let a: Vec<bool> = b;', 'a.rs << let a: Vec<u8> = b;'],
    [
      'Use `fmt.Fprintf(w, ...)` instead of `w.WriteString(fmt.Sprintf(...))`.',
      'a.go << out.WriteString(fmt.Sprintf("%d", n))',
      'a.go << out.WriteString(name)',
    ],
  ]);
  givesNoCheck(['Never use `x.map()`.', 'Never use `if (x) run();`.']);
});

describe('the verb says which use of a name is meant', () => {
  enforces([
    ['Never throw bare `Error`.', "a.ts << throw new Error('a');", 'a.ts << class A extends Error {}'],
    ['Never throw `NSError`.', 'A.swift << throw NSError()', 'A.swift << let a = error as NSError'],
    ["Don't hardcode `batch_size`.", 'a.py << run(batch_size=32)', 'a.py << run(batch_size=config.batch_size)'],
    ['Do not commit `binding.pry`.', 'a.rb << binding.pry', 'git commit -m a'],
  ]);
});

describe('an example that is marked as wrong', () => {
  enforces([
    [
      '- ✅ `FROM node:22@sha256`\n- ❌ `FROM node:22`',
      'Dockerfile << FROM node:22',
      'Dockerfile << FROM node:22@sha256:ab',
    ],
    [
      '**Forbidden imports:**\n\n```java\nimport org.old.io.*\n```',
      'A.java << import org.old.io.Reader;',
      'A.java << import org.shaded.io.Reader;',
    ],
    [
      '```java\n// ❌ org.old.Checks → ✅ org.own.Checks\n```',
      'A.java << import org.old.Checks;',
      'A.java << import org.own.Checks;',
    ],
  ]);
  givesNoCheck(["Don't:\n\n```powershell\nServer = $name\n```"]);
});
