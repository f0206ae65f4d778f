// Habits of the shell.

import { toneOf } from '../draft.ts';
import { RUN } from '../vocabulary.ts';
import { onCommand } from './on-command.ts';
import type { Topic } from './topic.ts';

export const SHELL_TOPICS: Topic[] = [
  {
    says: 'cd (?:in)?to [\\w-]+/[\\w/-]*',
    drafts: (limits, subject, words) => {
      const folder = words.replace(/.* |\/$/g, '');
      return onCommand(['cd'], 'cd other', { argument: [folder], stops: [`cd ${folder}`] })(limits, subject, words);
    },
  },
  {
    says: `${RUN} sleep(?: <[\\w ]+>| \\d+)?`,
    drafts: () => [
      {
        strength: 'remind',
        command: ['sleep'],
        line_regex: [String.raw`^\s*sleep `],
        stops: ['sleep 9'],
        passes: ['until curl x; do sleep 1; done'],
      },
    ],
  },
  {
    says: `${RUN} (?:anything |commands |tests |it )?as root`,
    // In a section about images, it is the container that must not be root.
    drafts: (limits, subject, words) =>
      /docker|container|image|kubernetes|\bpods?\b/i.test(`${subject.passage.heading} ${subject.passage.plain}`)
        ? []
        : onCommand(['sudo'], 'id', {
            unless: ['-u'],
            unless_regex: [String.raw`\b(?:apt|apt-get|dnf)\b`],
            stops: ['sudo make'],
          })({ ...limits, strength: 'remind' }, subject, words),
  },
  {
    says: '(?:cd|change director(?:y|ies)) (?:in)?to (?:a |any )?sub-?(?:director(?:y|ies)|folders?)',
    drafts: (limits, subject, words) =>
      onCommand(['cd'], 'cd /work', { line_regex: [String.raw`\bcd (?:\./)?\w`], stops: ['cd src'] })(
        { ...limits, strength: 'remind' },
        subject,
        words,
      ),
  },
  {
    says: `(?:use|${RUN}) (?:sed|awk|perl)(?:(?:,| or|, or|/) ?(?:sed|awk|perl|python))*(?: scripts)? (?:to (?:edit|modify|change)|for (?:editing|modifying|edits))(?: \\w+)?(?: files| code)?`,
    drafts: onCommand(['sed -i', 'perl -i'], 'sed -n 1p notes.txt'),
  },
  {
    says: '(?:delet|remov)(?:e|ing) (?:a |any )?(?:existing )?files?(?: or (?:a )?(?:folders?|director(?:y|ies)))?',
    drafts: (limits, subject, words) =>
      limits.byConsent || subject.clause.strength === 'ask'
        ? onCommand(
            ['rm', 'git rm'],
            'rm /tmp/scratch',
            { unless_regex: ['/tmp/'], stops: ['rm notes.txt'] },
            'whole',
          )(limits, subject, words)
        : [],
  },
  {
    says: `(?:use|shell out to|${RUN}|write) (?:node|python3?)(?:(?: or |/)(?:node|python3?))?(?: scripts)? (?:for|to parse) (?:parsing )?(?:json|yaml)(?: parsing| processing)?`,
    drafts: (limits, { clause }, words) => {
      const format = /json/i.test(words) ? 'json' : 'yaml';
      const command = ['python -c', 'node -e'].filter((one) => words.toLowerCase().includes(one.slice(0, -3)));
      const examples = { stops: [`${command[0]} '${format}.load(x)'`], passes: [`${command[0]} 1`] };
      return [{ ...toneOf(clause, limits), command, regex: [`(?i)${format}`], ...examples }];
    },
  },
  {
    says: `(?:(?:${RUN}|use) )(?:[\\w-]+ ){0,3}(?:with &|in the background)|(?:use )?(?:a )?trailing &`,
    drafts: (limits, { clause }) => {
      const examples = { stops: ['npm run dev &'], passes: ['npm test && npm run build'] };
      return [
        {
          ...toneOf(clause, limits),
          strength: 'remind',
          command: ['*'],
          line_regex: [String.raw`[^&>|]&[ \t]*(?:$|\n|\)|(?:sleep|echo|disown|wait|curl)\b)`],
          ...examples,
        },
      ];
    },
  },
  {
    says: '(?:pip(?:e|ing)) (?:[\\w/-]+ ){0,3}(?:to|through|into) (?:head|tail)(?:(?:, | or |/|, or )(?:head|tail|grep|less))*|truncat(?:e|ing) (?:the )?(?:command |test |build )?output',
    drafts: (limits, { clause }) => {
      const examples = { stops: ['make test | tail -5'], passes: ['tail -5 log'] };
      return [
        {
          ...toneOf(clause, limits),
          strength: 'remind',
          command: ['head', 'tail'],
          line_regex: [String.raw`\|\s*(?:head|tail)\b`],
          ...examples,
        },
      ];
    },
  },
];
