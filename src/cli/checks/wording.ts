import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import { type Check, kindOf, ruleOf } from '../../checks/check.ts';
import { describeCheck, describeDropped } from '../../checks/describe.ts';
import type { Offer } from '../../offers/offers.ts';
import type { Replay, Tally } from '../../offers/replay.ts';

function tallyLines({ tried, stopped, samples }: Tally, noun: string): string[] {
  if (stopped === 0) return [];
  return [`It would have stopped ${stopped} of ${count(tried, noun)}:`, ...samples.map((sample) => `  ${sample}`)];
}

function replayLines(replay: Replay | null | undefined): string[] {
  if (replay === undefined) return [];
  if (!replay)
    return [
      'It cannot be replayed: history does not say which branch was checked out, what had run, or how a file started.',
    ];
  const { commit, call } = replay;
  const stops = [...tallyLines(commit, 'recent commit'), ...tallyLines(call, 'logged call')];
  if (stops.length > 0 || commit.tried + call.tried === 0) return stops;
  return [
    `It would have stopped none of ${count(commit.tried, 'recent commit')} and ${count(call.tried, 'logged call')}.`,
  ];
}

/** Few people can read a regular expression at a glance, so a check that has one shows its own examples. */
function exampleLines({ regex, line_regex, name_regex, unless_regex, stops, passes }: Check): string[] {
  const [stopped, passed] = [stops, passes].map((examples) => examples.find((one) => typeof one === 'string'));
  if (!(regex ?? line_regex ?? name_regex ?? unless_regex) || !stopped) return [];
  return [`For example, it stops \`${stopped}\`${passed ? ` and passes \`${passed}\`` : ''}.`];
}

/** Each change to a check: its sentence, what it does in plain words, and what it would have stopped. */
export function offersText(
  offers: ReadonlyArray<Omit<Offer, 'content'>>,
  replays: ReadonlyMap<Check, Replay | null>,
  colours: Colours,
): string {
  return offers
    .map(({ action, check }, index) => {
      const details =
        action === 'drop'
          ? [describeDropped(check)]
          : [describeCheck(check), ...exampleLines(check), ...replayLines(replays.get(check))];
      const heading = `${String(index + 1).padStart(3)}  ${action.padEnd(6)}  ${colours.bold(visible(`"${ruleOf(check)}"`))}`;
      const lines = details.map((line) => `${' '.repeat(13)}${visible(line)}`);
      return [`${heading} ${colours.dim(visible(check.source))}`, ...lines].join('\n');
    })
    .join('\n');
}

export function offerData({ action, path, check }: Omit<Offer, 'content'>, replay: Replay | null | undefined): object {
  return { action, path, kind: kindOf(check), effect: describeCheck(check), check, replay: replay ?? null };
}

/** "9 sentences of your AGENTS.md". One sentence may have several checks. */
export function sentencesText(checks: readonly Check[]): { phrase: string; sentences: string[] } {
  const sentences = [...new Set(checks.map(ruleOf))];
  const sources = [...new Set(checks.map(({ source }) => source))];
  const where = sources.length > 2 ? `${sources.length} instruction files` : visible(sources.join(' and '));
  return { phrase: `${count(sentences.length, 'sentence')} of your ${where}`, sentences };
}

/** The last words of `init` and `enforce`. */
export function enforcedText(checks: readonly Check[], isSigned: boolean, colours: Colours): string | false {
  if (checks.length === 0) return false;
  const { phrase, sentences } = sentencesText(checks);
  const subject = sentences.length === 1 ? `This ${phrase.replace(/^1 /, '')} is` : `These ${phrase} are`;
  const when = isSigned ? 'now enforced, from this commit on' : 'enforced once this is signed and committed';
  const firm = new Set(checks.filter(({ reminder }) => !reminder).map(ruleOf));
  const items = sentences.map((one) => `  - ${visible(one)}${firm.has(one) ? '' : colours.dim(' (a reminder)')}`);
  return [colours.bold(`${subject} ${when}:`), ...items].join('\n');
}
