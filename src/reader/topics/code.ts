// Rules of style for the other languages, and for several at once.

import { LANGUAGES, NOT_SHIPPED, TESTS } from '../limits.ts';
import { SLEEP, UNSAFE_RUST } from '../lines.ts';
import { sign, silentIf } from './sign-topic.ts';
import type { Topic } from './topic.ts';

const { javascript, python, rust, go, java, kotlin, swift, ruby, c, csharp, php } = LANGUAGES;

const printSign = sign(
  'print(?:s|\\(\\)| statements?| calls?| debugging|(?=$| for | in |,| or ))',
  [python, swift],
  /(?:^|[^\w.])print\(/,
  'print(x)',
  'logger.info(x)',
  { except: NOT_SHIPPED.slice(-1) },
);
/** In "Never print or log a token", print is a verb. */
const printCall: Topic = {
  ...printSign,
  drafts: (limits, subject, words) =>
    /`print|print (?:statement|call|debug)|print\(|(?:stray|debug) prints|us(?:e|ing) print/i.test(
      subject.clause.action,
    )
      ? printSign.drafts(limits, subject, words)
      : [],
};

/** In "Put types in signatures, not docstrings", they are only the wrong place. */
const docstrings = silentIf(
  ({ isContrast }) => isContrast === true,
  sign(
    '(?:docstrings|doc comments)(?=$| in | or comments in )',
    [python],
    /^\s+"{3}/,
    'def f():\n    """Reads it."""',
    'x = 1',
  ),
);

const sleepSign = sign(
  '(?:time\\.)?sleep(?:s|\\(\\))?(?: calls)?(?=$| in | for | to |,| or )',
  undefined,
  SLEEP,
  'sleep(1)',
  'await ready',
);
/** What the sentence offers in its place may show that the rule is for tests. */
const sleeping: Topic = {
  ...sleepSign,
  drafts: (limits, subject, words) => {
    const isForTests =
      limits.in.length + limits.except.length === 0 && /\btests?\b|Eventually/.test(subject.clause.before);
    return sleepSign.drafts(isForTests ? { ...limits, in: TESTS } : limits, subject, words);
  },
};

export const CODE_TOPICS: Topic[] = [
  sign('\\.?unwrap(?:\\(\\))?', [rust], /\.unwrap\(\)/, 'read().unwrap()', 'read().unwrap_or(0)'),
  sign(
    '\\.expect(?:\\(\\))?|expect\\(\\)|(?<=unwrap\\S* or |unwrap\\S*, |unwrap\\S*/)expect',
    [rust],
    /\.expect\(/,
    'read().expect("x")',
    'read()?',
  ),
  sign('panic(?:s|!(?:\\(\\))?|\\(\\))?', [rust, go], /\bpanic!?\(/, 'panic("x")', 'return err', { except: TESTS }),
  sign(
    'unsafe(?: (?:code|blocks?|rust))?(?! [a-z]{4,}s\\b)',
    [rust],
    UNSAFE_RUST,
    'unsafe { read() }',
    '#![forbid(unsafe_code)]',
  ),
  printCall,
  sign(
    '(?<=bare )excepts?:?(?: clauses?| blocks?)?|except:',
    [python],
    /\bexcept\s*:/,
    'except:',
    'except ValueError:',
  ),
  sign(
    '(?:wildcard|star|glob) import(?:s| static \\S+)?|(?:from \\w+ )?import \\*',
    [python, java, rust],
    /\bimport \*(?:$|\s*#)|^import .*\.\*;?$|\buse .*::\*;/,
    'from os import *',
    'from os import path',
    { unless_regex: [String.raw`super::\*|prelude::\*`] },
  ),
  sign(
    'relative (?:imports?|import paths)',
    [python, javascript, '**/*.dart'],
    /^\s*from \.+\w* ?[\w.]* ?import\b|\b(?:from|import) ['"]\.\.\//,
    'from ..util import x',
    'from app.util import x',
  ),
  sign(
    '(?:inline|in-line|local|deferred|lazy|function-(?:level|scoped)|nested) imports?|imports? (?:inside|within) (?:functions|methods)',
    [python, javascript],
    /^\s+(?:import [\w.]+(?: as \w+)?$|from [\w.]+ import )|(?:^|[^\w.])import\(/,
    'def f():\n    import os',
    'import os',
  ),
  sign(
    'test(?: prefixed|-prefixed)? classes|class-based test(?:s| grouping)',
    [python],
    /^class Test\w*/,
    'class TestParser:',
    'def test_parser():',
  ),
  sign('force[- ]unwrap(?:s|ping)?', [swift, '**/*.dart'], /[\w)\]]!(?:[.,)]|$)/, 'user!.name', 'user?.name', {
    except: [...TESTS, '**/*Tests'],
  }),
  sign('force[-_ ]cast(?:s|ing)?', [swift], /\bas! /, 'view as! Cell', 'view as? Cell', {
    except: [...TESTS, '**/*Tests'],
  }),
  sign('force[-_ ]try', [swift], /\btry! /, 'try! read()', 'try read()', { except: [...TESTS, '**/*Tests'] }),
  sign('eval(?:\\(\\))?(?=$|,| or | in )', undefined, /(?:^|[^\w.])eval\(/, 'eval(x)', 'model.eval()', {
    unless_regex: [String.raw`\b(?:def|function|fn|func) eval\(`],
  }),
  sleeping,
  sign(
    '(?:(?:catch(?:ing)? )(?:a |the )?(?:generic |general |bare |broad |base )?(?:java\\.lang\\.)?|(?<=bare )(?<!raise bare ))exception(?=$|,| or )|(?:broad|blanket|catch-all) except(?:ions?)?(?: clauses| handlers)?',
    [python, java],
    /\bexcept (?:Base)?Exception\b|\bcatch \((?:final )?Exception\b/,
    'except Exception:',
    'except ValueError:',
  ),
  sign(
    'spring(?: framework)?(?=$|,| or | unless| in )',
    [java],
    /\borg\.springframework\./,
    'import org.springframework.A;',
    'import java.util.List;',
  ),
  sign(
    'reflection(?=$|,| or | unless| in | \\()',
    [java, go, csharp],
    /\bClass\.forName\(|\.getDeclared(?:Field|Method)s?\(|\b(?:java\.lang|kotlin)\.reflect\.|\breflect\.(?:Value|Type)Of\(|\bSystem\.Reflection\b/,
    'Class.forName(name);',
    'new Parser();',
  ),
  sign(
    '(?:inline )?f-string(?:s| literals) (?:directly )?in (?:the )?(?:raise|exception)(?: statements?| messages)?',
    [python],
    /\braise [\w.]+\(f['"]/,
    'raise ValueError(f"{x}")',
    'raise ValueError(message)',
  ),
  sign(
    '(?:legacy )?typing aliases',
    [python],
    /\b(?:List|Dict|Tuple|Set|Optional|Union)\[/,
    'x: List[int]',
    'x: list[int]',
  ),
  sign('jackson annotations', [java], /@Json[A-Z]/, '@JsonProperty("id")', 'JsonNode node;'),
  sign(
    '(?:an? )?fully[- ]qualified (?:class |type )?(?:names?|references)',
    [java],
    /\b(?:java|org|com)\.(?:[a-z]\w*\.)+[A-Z]/,
    'java.util.List<String> names;',
    'import java.util.List;',
    { unless_regex: [String.raw`^\s*(?:import|package)\b|"`] },
  ),
  sign(
    'f-strings (?:in|for) (?:log(?:ging|ger|s)?)(?: calls| messages| statements)?',
    [python],
    /\blog\w*\.\w+\(f['"]/,
    'logger.info(f"{x}")',
    'logger.info("%s", x)',
  ),
  sign(
    'else(?: (?:statements?|blocks?|branches))?(?=$|,| unless| where| when)',
    undefined,
    /^\s*(?:\}\s*)?else\b/,
    '} else {',
    'return;',
  ),
  sign(
    'assert(?: statements?)?(?= in (?:production|library|runtime|non-test)| outside)',
    [python],
    /^\s*assert\s/,
    'assert x',
    'raise ValueError(x)',
  ),
  sign('!!(?: operator)?', [kotlin], /[\w)\]]!!/, 'user!!.name', 'user?.name'),
  sign(
    'junit(?: \\d)? assert(?:ions|s)?',
    [java],
    /\borg\.junit\.(?:jupiter\.api\.Assertions|Assert)\b/,
    'import org.junit.Assert;',
    'import org.junit.Test;',
  ),
  sign(
    'tabs(?: for indentation)?(?=$|, (?!or |and ))',
    [python, javascript, java, rust, ruby, c, csharp, php, swift, '**/*.sh'],
    /^\t/,
    'if x:\n\ty()',
    'y()',
  ),
  sign(
    'prefix(?:ing)? tests?(?: names| functions)? with test_',
    [rust],
    /\bfn test_/,
    'fn test_empty() {',
    'fn empty() {',
  ),
  sign('(?:c/c\\+\\+|c|c\\+\\+|preprocessor) macros', [c], /^#\s*define \w+[( ]\S/, '#define MAX 9', '#define A_H'),
  sign('(?<=bare )go statements|(?<=bare )goroutines', [go], /^\s*go \w/, 'go run()', 'group.Go(run)'),
  sign('cgo(?: dependencies)?', [go], /^import "C"/, 'import "C"', 'import "os"'),
  sign('dot[- ]imports', [go], /^\s*(?:import )?\. "/, 'import . "os"', 'import "os"', { unless_regex: ['onsi/'] }),
  sign('disabl\\w* #?nullable', [csharp], /^#nullable disable/, '#nullable disable', '#nullable enable'),
  sign('c\\+\\+ exceptions', [c], /\bthrow \w|^\s*try \{/, 'throw Error();', 'return Error();'),
  sign('junit ?4', [java], /\borg\.junit\.[A-Z]/, 'import org.junit.Test;', 'import org.junit.jupiter.api.Test;'),
  sign(
    'c-style casts?',
    [c],
    /[=(,] ?\((?:unsigned |const )?(?:int|char|float|double|long|void|\w+_t) ?\**\) ?\w/,
    'n = (int)x;',
    'n = static_cast<int>(x);',
  ),
  sign(
    'nested ternar(?:y|ies)(?: operators| expressions)?',
    [javascript, php],
    / \? [^:]+ : [^?;]+ \? /,
    'a ? b : c ? d : e',
    'a ? b : c',
  ),
  sign(
    'mutable default (?:arguments|values|parameters)',
    [python],
    /\bdef .*= ?(?:\[\]|\{\})/,
    'def f(x=[]):',
    'def f(x=None):',
  ),
  sign(
    'empty catch(?: blocks?)?',
    undefined,
    /\bcatch ?(?:\([^)]*\))? ?\{ ?\}/,
    'catch (e) {}',
    'catch (e) { log(e) }',
  ),
  sign(
    '(?:discard|ignor)\\w* (?:an? |the )?(?:returned )?errors?(?: returns?| values?)? (?:with|using|via) _',
    [go],
    /^\s*_ = .*\(|, _ :?= [\w.]+\(/,
    '_ = file.Close()',
    'err = file.Close()',
  ),
  sign('else[- ]if(?: statements| chains)?', undefined, /\belse if\b|^\s*elif /, '} else if (a) {', 'if (a) {'),
  sign('switch(?: statements|-case)(?=$|,)', undefined, /^\s*switch[ (]/, 'switch (a) {', 'switchTo(a)'),
  sign('(?:the )?null-forgiving(?: !)?(?: operator)?', [csharp], /[\w)\]]![.;,)]/, 'user!.Name', 'user?.Name'),
  sign(
    'using[- ](?:statements|directives)(?= in header)',
    [c],
    /^using namespace /,
    'using namespace std;',
    'using A = B;',
  ),
  docstrings,
];
