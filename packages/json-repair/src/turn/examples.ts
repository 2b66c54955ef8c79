// Whether the model makes a call, or only shows one. The words are English; in other languages a fence gives a warning.

import { INTRODUCES_ONLY_EXAMPLE } from "../choose/examples.js";

/** How much text before and after a call bears on it. */
export const SURROUNDINGS = 200;

const IN_QUOTES = /(?:(?<!``)`|["“]|(?:^|\n) {0,3}> ?)$/;
const NAMES_EXAMPLE = /\bexample:[\s`]*(?:json\s*)?$/i;
const PROPOSES =
  /\b(?:could|would|might|you (?:can|may|should|need|will)|can be|if you|examples?|how (?:to|you)|looks? like|suggest\w*|propos\w+|recommend\w*|sample|usage)\b/i;
const ASKS_FIRST = /\?|\b(?:if you|let me know|confirm|replace)\b/i;
const ANNOUNCES = /\b(?:I(?: will|['’]ll| am going to|['’]m going to)|let me(?! know)|let['’]s|calling)\b/i;

const lastSentence = (lead: string): string => /(?:[^.!?\n]|[.!?](?=\S))*[.!?]?$/.exec(lead.trimEnd())?.[0] ?? "";

/** In inline code, in quotes, in a block quote, or after "for example". */
export function isQuotedAfter(lead: string): boolean {
  const near = lead.slice(-SURROUNDINGS / 4);
  return IN_QUOTES.test(near) || INTRODUCES_ONLY_EXAMPLE.test(near) || NAMES_EXAMPLE.test(near);
}

/** For a call with no token of its own, which only its place tells from prose. It takes four characters to tell. */
export function sentenceGoesOn(after: string): boolean {
  return /^(?:[ \t]+\p{L}|[`"”](?!`))/u.test(after);
}

/** Of a fence that holds nothing but calls, by the text around it. */
export function standingOfFence(lead: string, after: string): "made" | "shown" | "unclear" {
  const sentence = lastSentence(lead);
  if (isQuotedAfter(lead)) return "shown";
  if (ANNOUNCES.test(sentence) && !PROPOSES.test(sentence)) return ASKS_FIRST.test(after) ? "unclear" : "made";
  if (PROPOSES.test(sentence) || ASKS_FIRST.test(after)) return "shown";
  return sentence === "" && after.trim() === "" ? "made" : "unclear";
}
