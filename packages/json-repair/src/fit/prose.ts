// A reply with no JSON, for a schema that can do without: a lone answer, or keys with no braces around them.
import type { RepairCode } from "../codes.js";
import { candidateOf } from "../find/candidate.js";
import type { Search } from "../find/find-candidates.js";
import { readOnlyValue } from "../find/only-value.js";
import { escapeRegExp } from "../find/text.js";
import { isObject, type JsonObject } from "../is-object.js";
import type { ReadOptions } from "../mend/source.js";
import { after, type Fit, type Fitter, show } from "./fit.js";
import { nameFor } from "./keys.js";
import { looseWord } from "./loose.js";
import { isFailure } from "./recognize.js";
import { branchesOf, hasKind, type Shape } from "./shape.js";

const LONGEST_ANSWER = 2000;
const DOUBT =
  /\b(?:not|no|non|never|neither|nor|cannot|unable|unclear|unsure|unknown|sorry|without|hardly|whether|if|either|maybe|perhaps|might|rather|instead|except|but|far from)\b|n['’]t\b|\?/i;
/** These make a number in a sentence a bound, a guess or a part of something else. */
const NUMBER_DOUBT =
  /\b(?:than|least|most|about|around|approx\w*|roughly|nearly|almost|over|under|above|below|between|up to|or|minus|negative|half|dozens?|hundred|thousand|[mb]illion|percent|one|two|three|four|five|six|seven|eight|nine|ten|error)\b|[%<>~≈≤≥]/i;
/** A number with all that touches it, so that `3k` and `10-20` are seen whole. */
const NUMBER_TOKEN = /[^\s:=(]*\d\S*/g;
const TRUTH = /\b(?:true|false)\b|(?<=^\W*|\bis\W*|:\W*)\b(?:yes|no)\b(?=[*"']*(?:[,.!;\n]| [-–—]|$))/gi;
const FIRST_KEY = /^[-*\s]{0,9}["']?([^\n:"']{1,100})["']?\**:/;

export function isLoneAnswer(shape: Shape): boolean {
  return hasKind(shape, "enum", "boolean", "number", "integer") && !hasKind(shape, "string", "object", "list");
}

/** The reply's text as a candidate, if the shape is one that such text can give. */
export function proseReader(shape: Shape, options: ReadOptions): Search["readProse"] {
  return (reply, start) => {
    const text = reply
      .slice(start)
      .replace(/^```\w*\s|```\s*$/g, "")
      .trim();
    const where = { start, end: reply.length };
    if (text === "") return undefined;
    const isListOfAnswers = shape.kind === "list" && isLoneAnswer(shape.rest);
    if (isLoneAnswer(shape) || isListOfAnswers)
      return text.length > LONGEST_ANSWER ? undefined : candidateOf({ ...where, value: text });
    const key = FIRST_KEY.exec(text)?.[1];
    if (key === undefined || !branchesOf(shape).some((branch) => branch.kind === "object" && nameFor(key, branch)))
      return undefined;
    // An indented line belongs to the one above it, as in YAML, which is not read.
    const read = /\n[ \t]+\S/.test(text) ? undefined : readOnlyValue(`{${text.replace(/^[-*] +/gm, "")}\n}`, options);
    if (!read || read.isUnclosed) return undefined;
    const codes: RepairCode[] = ["lost-braces", ...read.counts.keys()];
    return candidateOf({
      ...where,
      value: read.value,
      origin: read.origin,
      notes: codes.map((code) => ({ code, at: start })),
      counts: new Map(codes.map((code) => [code, 1])),
    });
  };
}

/** The only answer that a sentence names, or that an object holds. Undefined when it names two, negates or declines. */
export function findAnswer(value: unknown, shape: Shape, fitter: Fitter): Fit | undefined {
  const named =
    typeof value === "string"
      ? answersIn(value, shape)
      : isObject(value) && !isFailure(value, shape)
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

function answersIn(text: string, shape: Shape): string[] {
  const members = branchesOf(shape).flatMap((branch) => (branch.kind === "enum" ? branch.members.map(String) : []));
  const answers: string[] = [];
  let rest = text.slice(0, LONGEST_ANSWER);
  const take = (pattern: RegExp): void => {
    rest = rest.replace(pattern, (found) => (answers.push(found) ? " " : ""));
  };
  for (const member of members.filter((each) => looseWord(each)).sort((a, b) => b.length - a.length)) {
    const spelled = escapeRegExp(member).replace(/(?<=\w)[ _-](?=\w)/g, "[ _-]");
    // "A" and "I" are also words, so a letter counts only where no word follows it.
    const isShort = member.length <= 2;
    take(
      new RegExp(
        `(?<![\\p{L}\\d-])${spelled}(?![\\p{L}\\d+#'’%-]|[.,]\\d${isShort ? "| \\p{Ll}" : ""})`,
        isShort ? "gu" : "giu",
      ),
    );
  }
  if (hasKind(shape, "boolean")) take(TRUTH);
  const wantsNumber = hasKind(shape, "number", "integer");
  if (wantsNumber) take(NUMBER_TOKEN);
  // In "No, it is not", the negation only repeats the answer.
  const repeatsNo =
    hasKind(shape, "boolean") &&
    /^\W*no[,.]/i.test(text) &&
    !/\b(?:sorry|cannot|can['’]t|unable|know|sure)\b/i.test(rest);
  const isDoubtful = (DOUBT.test(rest) && !repeatsNo) || (wantsNumber && NUMBER_DOUBT.test(rest));
  return isDoubtful ? [] : answers.map((answer) => answer.replace(/[,;!)]$/, ""));
}
