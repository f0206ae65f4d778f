import type { Colours } from '../../base/colour.ts';
import { visible } from '../../base/text.ts';
import { writePage } from '../../review/web/page-file.ts';
import { EXIT, type Report } from '../command.ts';
import { paragraphs } from './wording.ts';

const EXAMPLE = `    review_page:
      url: https://rules.example.com/
      repository: https://github.com/acme/shop
      forge: github # or gitea, or gitlab`;

export function publishPage(file: string, colours: Colours): Report {
  writePage(file);
  const text = paragraphs(
    `${colours.green('✔')} The review page is in ${visible(file)}.`,
    '  Publish it unchanged over https, best on a host of its own: every page of a host can ask for its passkeys.\n  Then name it in the config of each repository, and approve that change:',
    EXAMPLE,
  );
  return { exitCode: EXIT.passed, text, data: { file } };
}
