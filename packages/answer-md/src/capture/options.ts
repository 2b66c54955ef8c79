// The options of a capture, checked and compiled.
import { fail, ok, quote, type Result } from "@kit/core";
import { compile } from "css-select";
import type { Answer } from "../answer.js";
import type { Test } from "./read-text.js";
import type { AnyNode, Element } from "./tree.js";

export const MAX_PAGE_LENGTH: number = 32 * 2 ** 20;
export const FORMS = ["text", "markdown", "html"] as const;

export type CaptureCode =
  | "not-text"
  | "too-large"
  | "too-deep"
  | "bad-selector"
  | "scope-not-found"
  | "empty"
  | "ui-noise"
  | "removed"
  | "math-without-tex"
  // No longer given.
  | "no-converter"
  | "still-changing"
  | "frame-unread"
  | "folded"
  | "layout-unclear"
  | "inner-match"
  | "tiny-match"
  | "unknown-page"
  | "likely-scope"
  | "unpaired-turn"
  | "stray-text"
  | "page-cut-off"
  | "page-unreadable";

export interface CaptureOptions {
  /** A CSS selector for the answer's element. */
  readonly scope: string;
  /** Which match. An index counts from 0. Default `last`. */
  readonly pick?: "first" | "last" | number;
  /** Default `text`. */
  readonly as?: (typeof FORMS)[number];
  /** Selectors of more controls to take out. */
  readonly remove?: readonly string[];
  /** More that makes a capture INVALID. */
  readonly noise?: { readonly selectors?: readonly string[]; readonly phrases?: readonly string[] };
  /** In UTF-16 code units. Default 32 Mi. */
  readonly maxLength?: number;
  /** Default 1,000. */
  readonly maxDepth?: number;
  /** Per code; one more counts the rest. Default 100. */
  readonly maxDiagnostics?: number;
}

/** The same options, for every answer of a conversation. */
export type ForAll<Options> = Omit<Options, "pick"> & { readonly pick: "all" };
export type AnyPick = CaptureOptions | ForAll<CaptureOptions>;

export interface Capture extends Omit<Answer, "frontmatter"> {
  readonly raw: string;
}

interface Rules {
  readonly isRemoved?: Test;
  readonly isNoise?: Test;
}

export function refuse(code: CaptureCode, message: string, place = {}): Result<never, CaptureCode> {
  return fail({ code, severity: "error", message, ...place });
}

/** Whether one of the selectors matches. Undefined for no selector. */
export function anyOf(selectors: string | readonly string[]): Result<Test | undefined, CaptureCode> {
  const tests: Test[] = [];
  for (const selector of [selectors].flat()) {
    try {
      if (!selector.trim() || /[>+~]\s*$/.test(selector)) throw new Error("it is incomplete");
      tests.push(compile<AnyNode, Element>(selector));
    } catch (error) {
      return refuse(
        "bad-selector",
        `${quote(String(selector), 80)} is not a CSS selector: ${(error as Error).message.slice(0, 100)}.`,
      );
    }
  }
  return ok(tests.length < 2 ? tests[0] : (element) => tests.some((test) => test(element)));
}

/** Throws for an `as` that there is not. `caller` is named in that message. */
export function readRules(
  caller: string,
  { as = "text", remove = [], noise = {} }: Pick<CaptureOptions, "as" | "remove" | "noise">,
): Result<Rules, CaptureCode> {
  if (!FORMS.includes(as)) throw new RangeError(`${caller}: as must be one of ${FORMS.join(", ")}, got ${as}.`);
  const [isRemoved, isNoise] = [anyOf(remove), anyOf(noise.selectors ?? [])];
  if (!isRemoved.ok) return isRemoved;
  return isNoise.ok ? ok({ isRemoved: isRemoved.value, isNoise: isNoise.value }) : isNoise;
}

/** Throws for a `pick` that there is not, too. */
export function readOptions(caller: string, options: AnyPick): Result<Rules & { isAnswer: Test }, CaptureCode> {
  const { scope, pick = "last" } = options;
  if (pick !== "first" && pick !== "last" && pick !== "all" && !Number.isInteger(pick))
    throw new RangeError(`${caller}: pick must be "first", "last", "all" or an index, got ${pick}.`);
  const [isAnswer, rules] = [anyOf([scope]), readRules(caller, options)];
  if (!isAnswer.ok) return isAnswer;
  return rules.ok ? ok({ ...rules.value, isAnswer: isAnswer.value as Test }) : rules;
}

/** Those that `pick` chooses. */
export function picked<T>(matches: readonly T[], pick: AnyPick["pick"] = "last"): readonly T[] {
  if (pick === "all") return matches;
  const one = matches.at(pick === "first" ? 0 : pick === "last" ? -1 : pick);
  return one === undefined ? [] : [one];
}
