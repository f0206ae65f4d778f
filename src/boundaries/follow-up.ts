// A sentence that follows a rule in the same bullet, and has no verdict of its own, may still say what the rule covers.
import { DETERMINERS, QUESTION_WORDS, ROLES } from './english.ts';

export interface FollowUp {
  /** `includes`: more objects. `alsoStops`: another action, or a thing not to tell. `exceptions`: what is left out. */
  kind: 'includes' | 'alsoStops' | 'exceptions';
  text: string;
}

const THIS = '(?:this|that|it)(?: rule)?';
const COVERS = '(?:includes?|covers?|means?|(?:appl(?:y|ies)|extends?) to|(?:go(?:es)?|holds?) for)';

const FORMS: ReadonlyArray<readonly [RegExp, FollowUp['kind']]> = [
  [
    new RegExp(
      `^(?:${THIS} (?:does not|doesn't) ${COVERS}|except(?: for)?|the (?:only )?exceptions? (?:is|are)):? (.+)`,
      'i',
    ),
    'exceptions',
  ],
  [/^(.+) (?:is|are) (?:exempt|(?:an|the(?: only)?) exception)$/i, 'exceptions'],
  [
    new RegExp(
      `^(?:(?:${THIS}|the same) (?:also )?${COVERS}|including|not even|likewise(?: for)?|for (?:example|instance))[,:]? (.+?)(?:,? (?:too|as well))?$`,
      'i',
    ),
    'includes',
  ],
  [
    /^(.+?) (?:also counts?|counts? (?:too|as well)|(?:is|are) (?:also )?(?:included|covered)(?: too| as well)?)$/i,
    'includes',
  ],
  // "A reply must not name the doctor." After "it" or "they", the sentence gives a reason instead.
  [
    /^(?!(?:it|they|this|that|these|those|there)\b)(?:[\w'-]+ ){1,4}?(?:(?:must|should|may|shall) (?:not|never)|never) (?!be\b|ha(?:ve|s)\b)(.+)/i,
    'alsoStops',
  ],
];

const CONTRAST =
  /^(.+?)(?:,? (?:but|and) (?:not|never)|(?:,| [–—-]) (?:not|never)|,? (?:rather than|instead of)) (?!only\b|just\b)(.+)/i;
/** "The data is the customer's, not ours" describes a thing, and directs nobody. */
const DESCRIBES =
  /^(?:is|are|was|were|ha(?:s|ve)|belongs?|lives?|comes?|costs?|takes|means?|it|they|this|that|these|those)$/;

/** The verb of "Send a link" or "A decline says when I am free"; undefined if the words direct nobody. */
function directingVerb(words: readonly string[]): string | undefined {
  const [first = ''] = words;
  const end = words.findIndex((word, index) => index > 0 && (ROLES.has(word) || DETERMINERS.has(word)));
  const opening = end < 0 ? words : words.slice(0, end);
  if (ROLES.has(first) || opening.some((word) => DESCRIBES.test(word))) return undefined;
  return DETERMINERS.has(first) || /[^s]s$/.test(first) ? opening.at(-1) : first;
}

/** In "Send a link, not the file", the rejected half with the sentence's verb: "send the file". */
function rejectedHalf(sentence: string): string | undefined {
  const [, kept = '', rejected] = CONTRAST.exec(sentence) ?? [];
  const verb =
    rejected &&
    directingVerb(
      kept
        .toLowerCase()
        .replace(/^(?:(?:instead,?|just|only|please) )+/, '')
        .split(' '),
    );
  if (!verb) return undefined;
  const [first = ''] = rejected.toLowerCase().split(' ');
  return QUESTION_WORDS.has(first) || /^\w{3,}ing$/.test(first) ? rejected : `${verb} ${rejected}`;
}

/** What the sentence adds to the rule before it; null for a reason or plain advice. */
export function readFollowUp(sentence: string): FollowUp | null {
  const plain = sentence.replace(/^[\s(–—-]+|[\s.!)]+$/g, '');
  for (const [form, kind] of FORMS) {
    const text = form.exec(plain)?.[1];
    // In "This includes drafts, but not notes", the notes are not included.
    if (text) return { kind, text: text.replace(/,? but\b.*|, not\b.*/i, '') };
  }
  const text = rejectedHalf(plain);
  return text ? { kind: 'alsoStops', text } : null;
}
