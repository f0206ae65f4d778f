import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import * as v from 'valibot';
import { listOf, oneOf, section, text, wholeNumber } from '../core/policy/config/fields.ts';
import { BACKENDS, MAX_TIMEOUT_SECONDS } from './backend-names.ts';

/** A relative path would lead into whichever repository the command runs in. */
const ownPath = v.pipe(
  text,
  v.transform((path) => path.replace(/^~(?=[\\/])/, () => homedir())),
  v.check((path) => isAbsolute(path), 'must be an absolute path, or start with ~/'),
);

/** Each key is only the default of a flag or a tool. None bears on what is allowed, or on who may approve. */
export const settingsSchema = v.pipe(
  section({
    backend: v.optional(oneOf(BACKENDS)),
    command: v.optional(text),
    timeout: v.optional(wholeNumber(1, MAX_TIMEOUT_SECONDS)),
    key: v.optional(ownPath),
    editor: v.optional(text),
    transcripts: v.optional(listOf(ownPath, 50)),
  }),
  v.check(
    ({ backend, command }) => backend !== 'command' || Boolean(command),
    'has `backend: command` and no `command`',
  ),
);

export type Settings = v.InferOutput<typeof settingsSchema>;
