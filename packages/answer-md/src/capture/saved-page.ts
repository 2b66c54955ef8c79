// A saved page, parsed within its limits.
import { createLineIndex, ok, type Result } from "@kit/core";
import type { Page } from "./capture-element.js";
import { type CaptureCode, type CaptureOptions, MAX_PAGE_LENGTH, refuse } from "./options.js";
import { parsePage, TooDeep } from "./parse-page.js";
import type { Test } from "./read-text.js";
import { createLookReader } from "./styles.js";
import type { Element } from "./tree.js";
import { isShown } from "./unfinished.js";

const MAX_DEPTH = 1000;

export interface SavedPage extends Page {
  /** In document order. */
  readonly elements: readonly Element[];
}

type Limits = Pick<CaptureOptions, "maxLength" | "maxDepth">;

/** The refusals that need no parsing. */
export function checkPage(html: string, { maxLength = MAX_PAGE_LENGTH }: Limits): Result<string, CaptureCode> {
  if (typeof html !== "string") return refuse("not-text", `Expected the page as text, got ${typeof html}.`);
  if (html.length > maxLength)
    return refuse("too-large", `The page is over the limit of ${maxLength} characters (option maxLength).`);
  return ok(html);
}

export function openPage(html: string, limits: Limits): Result<SavedPage, CaptureCode> {
  const checked = checkPage(html, limits);
  if (!checked.ok) return checked;
  const { maxDepth = MAX_DEPTH } = limits;
  const lines = createLineIndex(html);
  try {
    return ok({ html, lines, lookOf: createLookReader(), elements: parsePage(html, maxDepth) });
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    const message = `The page is nested over the limit of ${maxDepth} levels (option maxDepth).`;
    return refuse("too-deep", message, lines.positionAt(error.at));
  }
}

export function shownMatches({ elements, lookOf }: SavedPage, test: Test | undefined): Element[] {
  return test ? elements.filter((element) => test(element) && isShown(element, lookOf)) : [];
}
