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

export interface Selectors {
  readonly isAnswer: Test;
  readonly isRemoved?: Test;
  readonly isNoise?: Test;
}

export function refuse(code: CaptureCode, message: string, place = {}): Result<never, CaptureCode> {
  return fail({ code, severity: "error", message, ...place });
}

/** Throws for a `pick` or an `as` that there is not. `caller` is named in that message. */
export function readOptions(caller: string, options: AnyPick): Result<Selectors, CaptureCode> {
  const { scope, pick = "last", as = "text", remove = [], noise = {} } = options;
  if (pick !== "first" && pick !== "last" && pick !== "all" && !Number.isInteger(pick))
    throw new RangeError(`${caller}: pick must be "first", "last", "all" or an index, got ${pick}.`);
  if (!FORMS.includes(as)) throw new RangeError(`${caller}: as must be one of ${FORMS.join(", ")}, got ${as}.`);
  const groups: Test[][] = [];
  for (const selectors of [[scope], [remove].flat(), [noise.selectors ?? []].flat()]) {
    const tests: Test[] = [];
    for (const selector of selectors) {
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
    groups.push(tests);
  }
  const [isAnswer, isRemoved, isNoise] = groups.map((tests): Test | undefined =>
    tests.length < 2 ? tests[0] : (element) => tests.some((test) => test(element)),
  );
  return ok({ isAnswer: isAnswer as Test, isRemoved, isNoise });
}

/** Those that `pick` chooses. */
export function picked<T>(matches: readonly T[], pick: AnyPick["pick"] = "last"): readonly T[] {
  if (pick === "all") return matches;
  const one = matches.at(pick === "first" ? 0 : pick === "last" ? -1 : pick);
  return one === undefined ? [] : [one];
}
