// The forms in which a sentence gives an answer. Any other sentence that names one may doubt it, deny it or speak of
// something else, in any language, so it gives none.

/** Stands where the answer was. */
export const SLOT = "\0";

export interface AnswerForm {
  readonly name: string;
  /** A reply in this form. The tests run it. */
  readonly example: string;
  /** What else the reply says of that answer cannot undo it. */
  readonly isFinal: boolean;
  readonly pattern: RegExp;
}

const LEAD = `(?:(?:so|thus|hence|therefore|overall|sure|in conclusion|(?:based on|according to|given) [^,]{1,80}),? |i(?: would|'d)? (?:think|believe|say) (?:that )?)?`;
const NAMES_AN_ANSWER =
  "answer|result|output|response|solution|label|class|classification|category|sentiment|grade|verdict|decision|prediction|choice|option|rating|score|total|sum|count|number|value|amount|price|cost";
const LABEL = `(?:(?:the|my|final|correct|overall|predicted|best) ){0,3}(?:${NAMES_AN_ANSWER})`;
const ABOUT = String.raw`(?: (?:of|in|for|on|to)(?: (?!(?:whether|if|not|never)\b)\S+){1,6}?)?`;
const SUBJECT = String.raw`(?:it|this|that|there|they|${LABEL}|(?:the|this|that|your|my|its) [\w'-]+(?: (?!not|never|hardly)[\w-]+)?)${ABOUT}`;
const IS = `(?:'s| (?:is|are|was|were|(?:seems|appears)(?: to be)?|equals|has|have|contains|comes to|(?:would|will) be|(?:is|can be|should be) (?:classified|rated|labell?ed) as)):?(?: (?:clearly|definitely|exactly|very|strongly|mostly|overall))?`;
const I_JUDGE = String.raw`i(?: would|'d)? (?:give|rate|classify|label|choose|pick|count)(?: (?:it|this|that|the \w+)(?: \w+)?)?(?: as)?`;
/** A noun after the answer, as in "a positive review" and "3 apples in the box". It is the pattern's only group. */
const NOUN = String.raw`(?: ((?!(?:not|or|but|if|because|since)\b)[\p{L}'/-]+))?${ABOUT}`;
const REASON = `(?:,? (?:because|since|as|due to|given) .*)?`;
const REMARK = String.raw`(?: ?\(.*)?`;
/** Not for numbers, where it could be `503 - Service Unavailable`. */
const GLOSS = `(?: ?(?:[(–—]|- |:(?! ?(?:yes|no|true|false)$)).*)?`;

const form = (source: string): RegExp => new RegExp(`^${LEAD}${source}$`, "iu");

export const ANSWER_FORMS: readonly AnswerForm[] = [
  {
    name: "bare",
    example: "Positive. It praises the positive staff.",
    isFinal: true,
    pattern: form(SLOT + REMARK + REASON),
  },
  {
    name: "after a label",
    example: "Sentiment: positive",
    isFinal: true,
    pattern: form(`${LABEL} ?[:=] ?${SLOT}${NOUN}${REMARK}${REASON}`),
  },
  {
    name: "a plain statement",
    example: "The sentiment of this review is positive, because it praises the staff.",
    isFinal: false,
    pattern: form(`(?:${SUBJECT}${IS}|${I_JUDGE})(?: an?)? ${SLOT}${NOUN}${REASON}`),
  },
];

/** For a word of an enum or a truth value. It may follow any short label, where a number could be `Status: 429`. */
export const WORD_FORMS: readonly AnswerForm[] = [
  {
    name: "after any label",
    example: "Mood: positive",
    isFinal: true,
    pattern: form(String.raw`(?!not|maybe|wrong|incorrect)\p{L}+: ?${SLOT}${GLOSS}`),
  },
  {
    name: "with a gloss",
    example: "Final answer: positive - great staff",
    isFinal: true,
    pattern: form(`(?:${LABEL} ?[:=] ?)?${SLOT}${GLOSS}`),
  },
];

/** For an enum of letters, whose options have texts that the schema does not know. */
export const LETTER_WITH_TEXT: AnswerForm = {
  name: "a letter and its option",
  example: "The answer is B, transit.",
  isFinal: true,
  pattern: form(`(?:${LABEL}(?: is)?:? )?\\(?${SLOT}[,:)] (?!(?:but|not|or|if|unless)\\b).*`),
};

/** "No, it is not spam", where the clause only repeats the answer. "No, I cannot tell" is none. */
export const YES_OR_NO: AnswerForm = {
  name: "yes or no, and what that means",
  example: "No, it is not spam.",
  isFinal: true,
  pattern: form(
    `${SLOT}, (?:${SUBJECT}|he|she)(?:'s| (?:is|are|was|were|do|does|did|has|have|contains))(?:n't)?(?! (?:unclear|unknown|impossible|hard|difficult|not (?:possible|clear)|no way))(?: [^,]*)?`,
  ),
};
