// Whether the model makes a call, or only shows one. The words are English; in other languages a fence gives a warning.

import { INTRODUCES_ONLY_EXAMPLE } from "../choose/examples.js";
import { CONTEXT_LENGTH } from "../find/sighting.js";

/** How much text before and after a call bears on it. */
export const SURROUNDINGS = 200;
/** So much tells whether a sentence goes on. */
export const NEXT_WORD = 4;

export interface Setting {
  readonly before: string;
  readonly after: string;
  /** It starts with a special token. */
  readonly hasToken: boolean;
  /** A fence holds it and nothing else. `before` and `after` are then outside the fence. */
  readonly isFenced: boolean;
}

export type Intent = "made" | "example" | "unclear";

interface Rule {
  readonly example: string;
  readonly intent: Intent;
  readonly applies: (setting: Setting, sentence: string) => boolean;
}

const IN_QUOTES = /(?:(?<!``)`|["“]|(?:^|\n) {0,3}> ?)$/;
const NAMES_EXAMPLE = /\bexample:[\s`]*(?:json\s*)?$/i;
const PROPOSES =
  /\b(?:(?:could|would|might)(?! like| love)|you (?:can|may|should|need|will)|can be|if you|examples?|how (?:to|you)|looks? like|suggest\w*|propos\w+|recommend\w*|sample|usage)\b/i;
const ANNOUNCES = /\b(?:I(?: will|['’]ll| am going to|['’]m going to)|let me(?! know)|let['’]s|calling)\b/i;
const ASKS_FIRST = /\b(?:(?:shall|should) I|(?:want|like) me to (?:run|call|do|proceed|go)|confirm)\b/i;
const SENTENCE_GOES_ON = /^(?:[ \t]+\p{L}|[`"”](?!`))/u;

/** The first that applies decides. In an example, CALL stands for a call with a token, and BARE for one without. */
export const RULES: readonly Rule[] = [
  { example: "I ran `CALL`.", intent: "example", applies: ({ before }) => IN_QUOTES.test(before) },
  {
    example: "For example: CALL",
    intent: "example",
    applies: ({ before }) => INTRODUCES_ONLY_EXAMPLE.test(before.slice(-CONTEXT_LENGTH)),
  },
  {
    example: "Here is an example:\nCALL",
    intent: "example",
    applies: ({ before }, sentence) => NAMES_EXAMPLE.test(before) && !ANNOUNCES.test(sentence),
  },
  {
    example: "Let me run the example:\nCALL",
    intent: "made",
    applies: ({ hasToken, isFenced }) => hasToken && !isFenced,
  },
  {
    example: "BARE would tell the time.",
    intent: "example",
    applies: ({ after, isFenced }) => !isFenced && SENTENCE_GOES_ON.test(after),
  },
  {
    example: "If you agree, I will send BARE",
    intent: "example",
    applies: ({ before, isFenced }, sentence) => (isFenced || !/\n\s*$/.test(before)) && PROPOSES.test(sentence),
  },
  { example: "Here:\nBARE", intent: "made", applies: ({ isFenced }) => !isFenced },
  { example: "```\nBARE\n```\nShall I?", intent: "example", applies: ({ after }) => ASKS_FIRST.test(after) },
  {
    example: "I'll check.\n```\nBARE\n```",
    intent: "made",
    applies: ({ after }, sentence) => ANNOUNCES.test(sentence) || (sentence === "" && after.trim() === ""),
  },
  { example: "Here:\n```\nBARE\n```", intent: "unclear", applies: () => true },
];

export function intentOf(setting: Setting): Intent {
  const sentence =
    setting.before
      .trimEnd()
      .split(/\n|(?<=[.!?]) /)
      .at(-1) ?? "";
  return (RULES.find(({ applies }) => applies(setting, sentence)) as Rule).intent;
}
