import { type Command, defineCommand, EXIT } from '../command.ts';

const doctor = defineCommand({
  name: 'doctor',
  summary: 'Test each layer by using it, and find what is switched off',
  details:
    'Each line is a pass, a failure, not set up or not checked. Only a failure makes the exit code 1. ' +
    'The probes run in a throwaway copy, so your own hooks do not run and the repository stays as it is.',
  flags: {
    fix: { help: 'First repair what needs no approval' },
    trust: { help: 'A key that may have adopted ruleseal', value: 'FINGERPRINT', many: true },
  },
  examples: ['ruleseal doctor', 'ruleseal doctor --fix', 'ruleseal doctor --json'],
  async run({ flags, colours }) {
    const [{ Clone }, { openForRepair }, { diagnose }, { doctorText }] = await Promise.all([
      import('../../clone/clone.ts'),
      import('../../setup/install.ts'),
      import('../../doctor/doctor.ts'),
      import('./doctor-text.ts'),
    ]);
    const diagnosis = await diagnose(flags.fix ? openForRepair(() => new Clone()) : new Clone(), flags);
    return {
      exitCode: diagnosis.ok ? EXIT.passed : EXIT.refused,
      text: doctorText(diagnosis, colours),
      data: diagnosis,
    };
  },
});

const audit = defineCommand({
  name: 'audit',
  summary: 'Show which written rules are enforced, which could be, and which are matters of judgement',
  details:
    'Reads the instruction files at HEAD. Also lists the unprotected scripts that hook and MCP configs launch. ' +
    'It is a report, so its exit code is 0 whatever it finds.',
  flags: { format: { help: 'Default: text', value: 'FORMAT', values: ['text', 'markdown'] } },
  examples: ['ruleseal audit', 'ruleseal audit --format markdown', 'ruleseal audit --json'],
  async run({ flags, colours }) {
    const [{ Clone }, { audit }, { auditMarkdown, auditText }] = await Promise.all([
      import('../../clone/clone.ts'),
      import('../../doctor/audit/audit.ts'),
      import('./audit-text.ts'),
    ]);
    const result = await audit(new Clone());
    const text = flags.format === 'markdown' ? auditMarkdown(result) : auditText(result, colours);
    return { exitCode: EXIT.passed, text, data: result, warnings: result.warnings };
  },
});

export const doctorCommands: Command[] = [doctor, audit];
