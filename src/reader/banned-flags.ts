// A flag that is ruled out, with or without its command.

import { codeSpansOf } from '../boundaries/bullet.ts';
import { type Draft, type Subject, toneOf } from './draft.ts';
import type { Limits } from './limits.ts';
import { fixedWords, isCommand } from './names.ts';

/** The command that a lone flag belongs to: the one on its line, or one that the sentence names. */
function ownerOf(tail: string, { passage, clause }: Subject): string[] {
  const named = [...codeSpansOf(tail), ...codeSpansOf(clause.before).toReversed()].find(isCommand);
  const words = fixedWords(passage.command ?? named ?? '');
  const end = words.findIndex((word) => !/^[\w./:][\w./:-]*$/.test(word));
  return words.slice(0, Math.min(2, end < 0 ? 2 : end));
}

export function flagDraft(flag: string, tail: string, limits: Limits, subject: Subject): Draft[] {
  const owner = ownerOf(tail, subject).join(' ');
  const isPlaced = /^ (?:flag )?(?:with|on|to|in|for) `[^`]+`(?: commands?)?$/.test(tail);
  // A short or common flag means something else to every program.
  if (!owner && /^-\w+$|^--(?:all|yes|fix|write|global|quiet|verbose|filter|help|flag|option)$/.test(flag)) return [];
  // It is a flag of the program that is being written, or of a call in its tests.
  if (!owner && /\bflags? to commands\b|\bin (?:[\w/]+ )?tests\b|\bto `\w+\(\)`/.test(subject.passage.plain)) return [];
  if (!owner && flag === '--force') {
    const onFlag = {
      command: [flag],
      line_regex: [String.raw` --force(?:\s|$)`],
      stops: ['tool --force'],
      passes: ['tail -f log'],
    };
    return limits.unseen ? [] : [{ ...toneOf(subject.clause, limits), strength: 'remind', ...onFlag }];
  }
  // "No `--json` flag" describes a program.
  if (!owner && subject.clause.action.startsWith('`') && /^\W*no /i.test(subject.passage.plain)) return [];
  if (limits.unseen === 'place' && !isPlaced) return [];
  const tone = toneOf(subject.clause, isPlaced ? { ...limits, unseen: undefined } : limits);
  const program = owner || 'tool';
  if (!owner && /^run (?:the )?tests with $/i.test(subject.clause.action.split('`')[0] ?? ''))
    return [
      { ...tone, command: [flag], regex: ['test'], stops: [`tool test ${flag}`], passes: [`tool build ${flag}`] },
    ];
  // A task that builds in debug mode passes the flag on to cargo.
  const others = flag === '--release' && owner && !owner.startsWith('cargo') ? ['cargo --release'] : [];
  return [
    { ...tone, command: [`${owner} ${flag}`.trim(), ...others], stops: [`${program} ${flag}`], passes: [program] },
  ];
}
