import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleDir } from '../../base/bundle.ts';
import { RulesealError } from '../../base/errors.ts';
import { readIfPresent, writeAtomic } from '../../base/files.ts';

/** The review page, as it is published. */
export function pageHtml(): string {
  return readFileSync(join(bundleDir, 'review.html'), 'utf8');
}

/** Writes the page. It replaces only an earlier copy of itself. */
export function writePage(file: string): void {
  if (!/\.html?$/i.test(file))
    throw new RulesealError('usage', `${file} does not end in .html.`, 'For example: ruleseal page site/index.html');
  if (readIfPresent(file)?.includes('<title>ruleseal</title>') === false)
    throw new RulesealError('conflict', `${file} exists, and is not the review page.`, 'Name another file.');
  writeAtomic(file, pageHtml());
}
