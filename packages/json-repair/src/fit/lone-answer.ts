// The enum member, truth value or number that a reply gives in words, or inside an object.
import { isRecord } from "@kit/core";
import { escapeRegExp } from "../find/text.js";
import type { JsonObject } from "../json-object.js";
import { ANSWER_FORMS, type AnswerForm, LETTER_WITH_TEXT, SLOT, WORD_FORMS, YES_OR_NO } from "./answer-forms.js";
import { after, type Fit, type Fitter, show } from "./fit.js";
import { scales } from "./kinds/units.js";
import { looseWord } from "./loose.js";
import { isFailure } from "./recognize.js";
import { branchesOf, hasKind, type Shape } from "./shape.js";

export const LONGEST_ANSWER = 2000;
/** A number with all that touches it, so that `3k` and `10-20` are seen whole. */
const NUMBER_TOKEN = /[^\s:=(*`"]*\d[^\s*`"]*?(?=[.,;!)]*(?:[\s*`"]|$))/g;
const TRUTH = /\b(?:true|false)\b|(?<=^\W*|\bis\W*|:\W*)\b(?:yes|no)\b(?=[*"']*(?:[,.!;\n]| [-–—]|$))/gi;
const END_OF_SENTENCE = /(?<!:[\s*]{0,9})\n|[.!;](?=[*"]*(?:\s|$))/;
const MARKUP = /[*`"“”#]|^\s*[->] |'(?=\0)|(?<=\0)'|\((?=\0\)$)|(?<=\0)\)$/g;
const FIRST_STEP = /^1[.)] +(?=\S)/;

export function isLoneAnswer(shape: Shape): boolean {
  return hasKind(shape, "enum", "boolean", "number", "integer") && !hasKind(shape, "string", "object", "list");
}

/** The only answer that a text gives, or that an object holds. Undefined when it names two, or gives none. */
export function findAnswer(value: unknown, shape: Shape, fitter: Fitter): Fit | undefined {
  const named =
    typeof value === "string"
      ? answersIn(value, shape)
      : isRecord(value) && !isFailure(value, shape)
        ? answersHeld(value, shape, fitter)
        : [];
  const [first, ...others] = named.map((each) => fitter.fitInPlace(each, shape));
  if (!first || [first, ...others].some((fit) => fit.faults > 0 || fit.value !== first.value)) return undefined;
  return after("answer-in-prose", `Took the only answer that ${show(value)} names.`, first);
}

/** A boolean or a number means nothing under a key that asks another question. */
function answersHeld(value: JsonObject, shape: Shape, fitter: Fitter): unknown[] {
  const isMember = (word: unknown): boolean =>
    hasKind(shape, "enum") && typeof word === "string" && fitter.fitInPlace(word, shape).faults === 0;
  return Object.entries(value).flatMap(([key, held]) => {
    if (/^(?:answer|result|value|output)$/i.test(key) || isMember(held)) return [held];
    return held === true && isMember(key) ? [key] : [];
  });
}

/** Every mention of a possible answer, if the sentences that hold them give one. */
function answersIn(text: string, shape: Shape): string[] {
  if (text.length > LONGEST_ANSWER) return [];
  const answers: string[] = [];
  const slotted = patternsOf(shape).reduce(
    (rest, pattern) => rest.replace(pattern, (found) => (answers.push(found) ? SLOT : "")),
    text.replaceAll(SLOT, "").replace(FIRST_STEP, ""),
  );
  const wantsNumber = hasKind(shape, "number", "integer");
  const forms = [
    ...ANSWER_FORMS,
    ...(wantsNumber ? [] : WORD_FORMS),
    ...(answers.every((answer) => /^[A-Z]$/.test(answer)) ? [LETTER_WITH_TEXT] : []),
    ...(hasKind(shape, "boolean") ? [YES_OR_NO] : []),
  ];
  function formOf(sentence: string): AnswerForm | undefined {
    const plain = sentence.replace(MARKUP, "").replaceAll("’", "'").replace(/\s+/g, " ").trim();
    return forms.find(({ pattern }) => {
      const match = pattern.exec(plain);
      return match && !(wantsNumber && match[1] && scales(match[1]));
    });
  }
  const found = slotted
    .split(END_OF_SENTENCE)
    .filter((sentence) => sentence.includes(SLOT))
    .map(formOf);
  return found.every(Boolean) || found.some((form) => form?.isFinal) ? answers : [];
}

function patternsOf(shape: Shape): RegExp[] {
  const members = branchesOf(shape)
    .flatMap((branch) => (branch.kind === "enum" ? branch.members.map(String) : []))
    .filter((member) => looseWord(member))
    .sort((a, b) => b.length - a.length)
    .map((member) => {
      const spelled = escapeRegExp(member).replace(/(?<=\w)[ _-](?=\w)/g, "[ _-]");
      // "A" and "I" are also words, so a letter counts only where no word follows it.
      const isShort = member.length <= 2;
      const notBefore = `[\\p{L}\\d+#%-]|['’]\\p{L}|[.,]\\d${isShort ? "| \\p{Ll}" : ""}`;
      return new RegExp(`(?<![\\p{L}\\d-])${spelled}(?!${notBefore})`, isShort ? "gu" : "giu");
    });
  return [
    ...members,
    ...(hasKind(shape, "boolean") ? [TRUTH] : []),
    ...(hasKind(shape, "number", "integer") ? [NUMBER_TOKEN] : []),
  ];
}
