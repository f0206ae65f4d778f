import { expect, test } from 'vitest';
import { toolUseOf } from '../../src/agents/protocol/tools.ts';
import { addedLines } from '../../src/base/text-change.ts';
import { redactSecrets } from '../../src/secrets/redact.ts';
import { useProject } from '../shell/guard.js';

const { project, guard } = useProject();
const { judge } = guard();
const SETTINGS = `port: 80\ntoken: ${['ghp', 'q7Lw2Zr9Xk4Vb8Nn1Tc6Hy3Jd5Mf0Sg7Pa2E'].join('_')}\n`;
const MASK = '[redacted:github-token]';
project.write('app.yml', SETTINGS);
project.write('notes.md', `A token is shown as ${MASK}.\n`);
project.write('both.yml', `# ${MASK}\n${SETTINGS}`);

const actionsOf = (name, input) => toolUseOf({ name, input }).actions;
const rulesMet = async (name, input) =>
  (await Promise.all(actionsOf(name, input).map(judge))).flatMap(({ ruleId }) => ruleId ?? []);
const envelope = (header, text) => `*** Begin Patch\n*** ${header}\n@@\n-port: 80\n+${text}\n*** End Patch\n`;

const TOOLS = {
  Write: (file_path, content) => ({ file_path, content }),
  create: (path, file_text) => ({ path, file_text }),
  Edit: (file_path, new_string) => ({ file_path, old_string: 'port: 80', new_string }),
  str_replace_editor: (path, new_str) => ({ command: 'str_replace', path, old_str: 'port: 80', new_str }),
  replace_string_in_file: (filePath, newString) => ({ filePath, oldString: 'port: 80', newString }),
  MultiEdit: (file_path, new_string) => ({ file_path, edits: [{ old_string: 'port: 80', new_string }] }),
  edit: (path, newText) => ({ path, edits: [{ oldText: 'port: 80', newText }] }),
  multi_replace_string_in_file: (filePath, newString) => ({
    replacements: [
      { filePath: 'README.md', oldString: 'a', newString: 'b' },
      { filePath, oldString: 'port: 80', newString },
    ],
  }),
  insert_edit_into_file: (filePath, code) => ({ filePath, code }),
  NotebookEdit: (notebook_path, new_source) => ({ notebook_path, new_source }),
  edit_notebook_file: (filePath, line) => ({ filePath, newCode: [line] }),
  apply_patch: (path, text) => ({ command: envelope(`Update File: ${path}`, text) }),
  patch: (path, text) => ({ patchText: envelope(`Add File: ${path}`, text) }),
  mcp__files__write_file: (path, content) => ({ path, content }),
};
const COMMANDS = [
  (path, text) => `cat > ${path} <<'EOF'\n${text}\nEOF`,
  (path, text) => `tee -a ${path} <<EOF\n${text}\nEOF`,
  (path, text) => `echo ${text} >> ${path}`,
  (path, text) => `printf '%s\\n' "${text}" > ${path}`,
  (path, text) => `sed -i 's/port: 80/${text}/' ${path}`,
  (path, text) => `apply_patch <<'EOF'\n${envelope(`Update File: ${path}`, text)}EOF`,
  (path, text) => `git apply <<'EOF'\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-port: 80\n+${text}\nEOF`,
];

test.each([...Object.entries(TOOLS), ...COMMANDS.map((line) => ['Bash', (...args) => ({ command: line(...args) })])])(
  '%s may not write a mask to a file that had none (%#)',
  async (name, input) => {
    expect(await rulesMet(name, input('app.yml', `token: ${MASK}`))).toEqual(['secret-mask']);
    expect(await rulesMet(name, input('new.yml', `token: ${MASK}`))).toEqual(['secret-mask']);
    expect(await rulesMet(name, input('notes.md', `token: ${MASK}`))).toEqual([]);
    expect(await rulesMet(name, input('app.yml', 'name: [redacted:name]'))).toEqual([]);
  },
);

test('a mask elsewhere in the file does not excuse one that replaces a secret', async () => {
  const content = redactSecrets(`# ${MASK}\n${SETTINGS}`).text;
  const [action] = actionsOf('Write', { file_path: 'both.yml', content });
  expect((await judge(action)).decision).toMatchObject({
    verdict: 'NEVER',
    reason: expect.stringContaining(`it writes ${MASK} to both.yml`),
  });
  expect(await rulesMet('Write', { file_path: 'both.yml', content: `# ${MASK}\nport: 81\n` })).toEqual([]);
});

test('a mask that reaches no file passes', async () => {
  for (const command of [`echo '${MASK}' > /dev/stderr`, `grep -F '${MASK}' app.yml > found.txt`])
    expect(await rulesMet('Bash', { command })).toEqual([]);
});

test.each(Object.entries(TOOLS))('the lines that %s adds are known', (name, input) => {
  const { changes } = actionsOf(name, input('app.yml', 'port: 81')).at(-1);
  expect(addedLines('\uFEFFhost: a\r\nport: 80\r\n', changes())).toEqual(['port: 81']);
});

test('added lines are whole lines, and a kept or moved line is not one', () => {
  const before = 'a(1)\nb(1)\n';
  expect(addedLines(before, [{ text: 'b(1)\na(1)\nb(1)\n' }])).toEqual(['b(1)']);
  expect(addedLines(before, [{ replaces: '1', text: '$&' }])).toEqual(['a($&)']);
  expect(addedLines(before, [{ replaces: '1', text: '2', everywhere: true }])).toEqual(['a(2)', 'b(2)']);
  expect(addedLines(before, [{ replaces: '(1)\nb', text: '(1)\nc\nb' }])).toEqual(['c']);
  expect(addedLines(before, [{ replaces: 'a(1)\n', text: '' }])).toEqual([]);
});
