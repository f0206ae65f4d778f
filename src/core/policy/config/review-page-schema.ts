import * as v from 'valibot';
import { described, oneOf, section, text } from './fields.ts';
import { FORGES } from './review-page.ts';

// No character of these needs escaping in a shell's quotes or a Markdown link.
const PAGE = /^(?:https:\/\/(?:[a-z0-9-]+\.)*[a-z][a-z0-9-]*|http:\/\/localhost)(?::\d{1,5})?(?:\/[\w./~%-]*)?$/;
const REPOSITORY = /^https?:\/\/[\w.-]+(?::\d{1,5})?\/[\w./~%-]+$/;

export const reviewPageSchema = section({
  url: described(
    v.pipe(text, v.regex(PAGE, 'must be an https address with a host name in lower case, and no ? or #')),
    'Where the file that `ruleseal page` writes is published.',
  ),
  repository: v.optional(
    described(
      v.pipe(text, v.regex(REPOSITORY, 'must be a web address, such as https://github.com/acme/shop')),
      "This repository's web address, for the form that commits a signature.",
    ),
  ),
  forge: v.optional(described(oneOf(FORGES), 'Whose form that is. Forgejo has the form of gitea.'), 'github'),
});
