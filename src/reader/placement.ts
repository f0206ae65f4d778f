// "Put migrations in `a/`, not `b/`" rules out new files in the second folder.

import type { Draft, Surroundings } from './draft.ts';
import { TESTS } from './limits.ts';
import { onPaths } from './paths.ts';
import { anyOf } from './vocabulary.ts';

/** Things that are whole files. Logic that belongs elsewhere says nothing against a new file. */
const FILES = anyOf(
  'migrations? tests? specs? files? docs documentation scripts? components? fixtures plans? notes (?<=new\\s)code',
);
const WHERE = '(?:in|into|under|to|inside) (?:the )?';
const FOLDER = '([\\w./-]+/[\\w-]*)`(?: directory| folder)?';
const PLACEMENT = new RegExp(
  String.raw`(?:\b(?:put|place|add|create|keep|store|write|save) (?:[\w-]+ ){0,3}(${FILES})(?: \([^)]*\))?|\btests\b.{0,15} (?:put|place) them|\b(${FILES}) (?:must |should |always )*(?:go|goes|lives?|belongs?|be (?:placed|put|created))) ${WHERE}\`${FOLDER}(?: \([^)]*\))?[\s,(—–-]+(?:and )?(?:not|never|rather than|instead of) (?:${WHERE})?\`${FOLDER}`,
  'i',
);
/** Folders that go on getting files of their own kind. */
const BUSY = new RegExp(
  `(?:^|/)${anyOf('src lib app apps packages pkg internal crates pages routes controllers models views components docs scripts')}$`,
);

const TEST_KIND = '(?:(?:all|new|any|unit) )*(?:tests|test files)';
const HOME = '(?:the )?`([\\w./-]+)`';
const ONLY_HOME = [
  `\\b(?:never|do not|don't) (?:put|place|add|create|write) ${TEST_KIND} (?:anywhere )?outside (?:of )?${HOME}`,
  `(?:^|: )${TEST_KIND} (?:must|should) (?:go|live|be(?: placed| put)?) ${WHERE}${HOME}(?: director(?:y|ies)| folders?)?(?:\\W*$|, named| next to| alongside)`,
  `(?:^|: )(?:always )?(?:put|place) ${TEST_KIND} ${WHERE}(?:each \\S+ |an? )?${HOME}(?: directory| folder)?(?:\\W*$| \\(| beside| next to)`,
  `(?:^|: )${TEST_KIND} (?:go|live|belong) ${WHERE}${HOME}[\\s,(—–-]+(?:never|not) (?:next to|beside|alongside|co-?located)`,
].map((form) => new RegExp(form, 'i'));

/** "Don't put tests outside `tests/`." Tests of another kind may have a folder beside it, so its top folder stays open. */
function testHomeDraft(sentence: string, { layout }: Surroundings): Draft[] {
  const home = ONLY_HOME.map((form) => form.exec(sentence)?.[1]).find(Boolean);
  const top = home && layout.patternOf(home)?.replace('**/', '').split('/')[0];
  if (!top) return [];
  return [
    {
      strength: 'remind',
      instead: `Put it in \`${home}\`.`,
      path: ['**/*{.test,.spec,_test,_spec}.*', '**/test_*.py'],
      access: ['create'],
      except: [
        `**/${top}`,
        '**/{e2e,integration,test-*,tests_*}',
        ...(/test|spec/i.test(top) ? [] : ['**/{test,tests}']),
      ],
      stops: ['other/one.test.js'],
      passes: [`${top}/one.test.js`],
    },
  ];
}

export function placementDrafts(sentence: string, file: Surroundings): Draft[] {
  return [...wrongFolderDraft(sentence, file), ...testHomeDraft(sentence, file)];
}

function wrongFolderDraft(sentence: string, { layout }: Surroundings): Draft[] {
  const [, object, subject, right = '', wrong = ''] = PLACEMENT.exec(sentence) ?? [];
  const [wanted, folder] = [right, wrong].map((name) => layout.patternOf(name));
  if (!wanted || !folder || wanted.startsWith(`${folder.replace('**/', '')}/`)) return [];
  const kind = object ?? subject ?? 'tests';
  const isBusy = BUSY.test(folder) && !folder.endsWith(kind);
  if (isBusy && !/^(?:test|spec)/i.test(kind)) return [];
  const patterns = isBusy ? TESTS.slice(1).map((name) => `${folder}/${name}`) : [folder];
  return [
    {
      strength: 'remind',
      instead: `Put it in \`${right}\`.`,
      ...onPaths(patterns, ['create'], wanted.endsWith(folder.replace('**', '')) ? [wanted] : []),
    },
  ];
}
