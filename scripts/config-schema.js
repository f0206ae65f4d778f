import { toJsonSchema } from '@valibot/to-json-schema';
import { build } from 'esbuild';

/** The JSON Schema of the config, made from the validator itself. Checks that JSON Schema can't express are left out. */
export async function configJsonSchema(root) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['src/core/policy/config/schema.ts'],
    bundle: true,
    format: 'esm',
    platform: 'node',
    write: false,
  });
  const { configSchema } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
  );
  const schema = toJsonSchema(configSchema, { errorMode: 'ignore' });
  return `${JSON.stringify({ title: 'ruleseal configuration', ...schema }, null, 2)}\n`;
}
