import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The review page as one HTML file, and the files that went into it. */
export async function buildReviewPage(root) {
  const standIn = (name) => join(root, `src/page/node/${name}.ts`);
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { page: 'src/page/main.ts', style: 'src/page/page.css' },
    outdir: 'unused',
    bundle: true,
    minify: true,
    lineLimit: 200,
    legalComments: 'none',
    target: ['es2022', 'safari17'],
    alias: {
      'node:buffer': standIn('buffer'),
      'node:crypto': standIn('crypto'),
      'node:util': standIn('util'),
    },
    inject: [standIn('buffer')],
    metafile: true,
    write: false,
  });
  const textOf = (ending) => outputFiles.find(({ path }) => path.endsWith(ending)).text;
  // After "<!--", an HTML parser may miss the end of the script.
  const [script, style] = [textOf('.js').replaceAll('<!--', '\\x3c!--'), textOf('.css')];
  // src/review/web/server.ts opens connect-src for the copy that it serves.
  const policy = [
    "default-src 'none'",
    "connect-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    // Only for the empty icon, which keeps browsers from asking the host for one.
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
  const parts = {
    '%policy%': policy,
    '<!--style-->': `<style>${style}</style>`,
    '<!--script-->': `<script>${script}</script>`,
  };
  const html = readFileSync(join(root, 'src/page/page.html'), 'utf8').replace(
    /%policy%|<!--\w+-->/g,
    (slot) => parts[slot],
  );
  return { html, inputs: Object.keys(metafile.inputs) };
}
