import { capDiagnostics, createLineIndex, ok, type Result } from "@kit/core";
import { asInnerMatch, captureElement, notFound } from "./capture-element.js";
import {
  type AnyPick,
  type Capture,
  type CaptureCode,
  type CaptureOptions,
  type ForAll,
  MAX_PAGE_LENGTH,
  picked,
  readOptions,
  refuse,
} from "./options.js";
import { parsePage, TooDeep } from "./parse-page.js";
import { createLookReader } from "./styles.js";
import type { Element } from "./tree.js";
import { isShown } from "./unfinished.js";

const MAX_DEPTH = 1000;

/** An INVALID capture is still `ok`: it is a true record of the page. Only a wrong selector or a limit is refused. */
export function captureAnswer(html: string, options: CaptureOptions): Result<Capture, CaptureCode>;
/** Every answer, in order. A diagnostic's `path` is the index of its answer. With none, there is one INVALID capture. */
export function captureAnswer(html: string, options: ForAll<CaptureOptions>): Result<Capture[], CaptureCode>;
export function captureAnswer(html: string, options: AnyPick): Result<Capture | Capture[], CaptureCode> {
  return combine(captureEach(html, options), options);
}

/** One result for each answer that is picked, and at least one. */
export function captureEach(html: string, options: AnyPick): Result<Capture, CaptureCode>[] {
  const { pick, maxLength = MAX_PAGE_LENGTH, maxDepth = MAX_DEPTH } = options;
  const selectors = readOptions("captureAnswer", options);
  if (typeof html !== "string") return [refuse("not-text", `Expected the page as text, got ${typeof html}.`)];
  if (html.length > maxLength)
    return [refuse("too-large", `The page is over the limit of ${maxLength} characters (option maxLength).`)];
  if (!selectors.ok) return [selectors];
  const lines = createLineIndex(html);
  let matches: Element[];
  try {
    matches = parsePage(html, maxDepth).filter(selectors.value.isAnswer);
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return [
      refuse(
        "too-deep",
        `The page is nested over the limit of ${maxDepth} levels (option maxDepth).`,
        lines.positionAt(error.at),
      ),
    ];
  }
  const page = { ...selectors.value, html, lines, lookOf: createLookReader() };
  const shown = matches.filter((match) => isShown(match, page.lookOf));
  const roots = picked(pick === "all" ? outermost(shown) : shown, pick);
  if (roots.length === 0) return [notFound(options)];
  const isInner = pick !== "all" && !outermost(shown).includes(roots[0] as Element);
  return roots.map((root) => captureElement(root, page, options)).map((each) => (isInner ? asInnerMatch(each) : each));
}

/** A match within another is a part of that answer. */
function outermost(matches: readonly Element[]): Element[] {
  let end = -1;
  return matches.filter(({ startIndex, endIndex }) => {
    if (startIndex <= end) return false;
    end = endIndex;
    return true;
  });
}

/** The one result or, for `pick: "all"`, the list. */
export function combine(
  results: readonly Result<Capture, CaptureCode>[],
  { pick, maxDiagnostics }: AnyPick,
): Result<Capture | Capture[], CaptureCode> {
  const refused = results.find((result) => !result.ok);
  if (refused) return refused;
  const captures = results.flatMap((result) => (result.ok ? result.value : []));
  const diagnostics = results.flatMap((result, index) =>
    result.diagnostics.map((each) => (pick === "all" ? { ...each, path: [index] } : each)),
  );
  return ok(pick === "all" ? captures : (captures[0] as Capture), capDiagnostics(diagnostics, maxDiagnostics));
}
