import { type Command, defineCommand } from '../command.ts';

const scan = defineCommand({
  name: 'scan',
  summary: 'Look for secrets in files, folders or standard input',
  details:
    'Reports file, line and pattern, never the value. In a repository, the `secrets` settings at HEAD apply. ' +
    'Inside a folder it leaves out .git, symlinks and what git ignores. ' +
    'Exit code 1 means a finding; 2 means that a path could not be read.',
  operands: [{ name: 'PATH', help: 'A file or folder; `-` or none reads standard input', optional: true, many: true }],
  flags: { 'include-ignored': { help: 'Also read the files that git ignores' } },
  examples: ['ruleseal scan .', 'ruleseal scan src deploy.yaml --json', 'ruleseal scan --include-ignored .'],
  async run({ operands, flags, colours }) {
    const { runScan } = await import('./scan.ts');
    return runScan(operands, { gitignore: !flags['include-ignored'] }, colours);
  },
});

export const secretsCommands: Command[] = [scan];
