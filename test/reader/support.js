import { expect, test } from 'vitest';
import { checksStopping } from '../../src/guard/checks/examples.ts';
import { openSource } from '../../src/offers/offers.ts';

export const open = (text, folder = '', paths = []) => openSource({ path: 'AGENTS.md', text, folder }, { paths });
export const draftsOf = ({ reading }) => reading.directives.flatMap(({ checks }) => checks);

export async function checksOf(...args) {
  const source = open(...args);
  return (await source.vetter.sort(draftsOf(source))).passed.map(({ check }) => check);
}

/** A command, or `PATH << TEXT` for an edit, or `new PATH << TEXT` for a new file. */
function callOf(call) {
  const [, isNew, path, text] = /^(new )?(\S+) << ?(.*)$/s.exec(call) ?? [];
  return path
    ? { action: { kind: 'write', path, changes: () => [{ text }] }, exists: !isNew, text }
    : { action: { kind: 'shell', command: call } };
}

export async function stopped(checks, calls) {
  const stopping = checksStopping(checks);
  const found = [];
  for (const call of calls) if ((await stopping(callOf(call))).length > 0) found.push(call);
  return found;
}

/** Each row is a text, a call that breaks it, and calls that do not. */
export const enforces = (rows) =>
  test.each(rows)('%j stops %j', async (text, breaking, ...near) => {
    expect(await stopped(await checksOf(text), [breaking, ...near])).toEqual([breaking]);
  });

/** Every one of the sentences stops the first call, and none of the others. */
export const sameRule = (calls, sentences) => enforces(sentences.map((sentence) => [sentence, ...calls]));

export const givesNoCheck = (texts) =>
  test.each(texts)('%j gives no check', async (text) => {
    expect(await checksOf(text)).toEqual([]);
  });
