import { capDiagnostics, ok, type Result } from "@kit/core";
import { captureElement, notFound } from "./capture-element.js";
import { withDoubts } from "./doubtful-match.js";
import {
  type AnyPick,
  type Capture,
  type CaptureCode,
  type CaptureOptions,
  type ForAll,
  picked,
  readOptions,
} from "./options.js";
import { readText } from "./read-text.js";
import { checkPage, openPage, shownMatches } from "./saved-page.js";
import { type Element, outermost } from "./tree.js";

/** An INVALID capture is still `ok`: it is a true record of the page. Only a wrong selector or a limit is refused. */
export function captureAnswer(html: string, options: CaptureOptions): Result<Capture, CaptureCode>;
/** Every answer, in order. A diagnostic's `path` is the index of its answer. With none, there is one INVALID capture. */
export function captureAnswer(html: string, options: ForAll<CaptureOptions>): Result<Capture[], CaptureCode>;
export function captureAnswer(html: string, options: AnyPick): Result<Capture | Capture[], CaptureCode> {
  return combine(captureEach(html, options), options);
}

/** One result for each answer that is picked, and at least one. */
export function captureEach(html: string, options: AnyPick): Result<Capture, CaptureCode>[] {
  const selectors = readOptions("captureAnswer", options);
  if (!selectors.ok) {
    const checked = checkPage(html, options);
    return [checked.ok ? selectors : checked];
  }
  const opened = openPage(html, options);
  if (!opened.ok) return [opened];
  const page = { ...opened.value, ...selectors.value };
  const shown = shownMatches(page, page.isAnswer);
  const answers = outermost(shown);
  const [root] = picked(shown, options.pick);
  if (!root) return [notFound(options)];
  if (options.pick === "all") return answers.map((answer) => captureElement(answer, page, options));

  const captured = captureElement(root, page, options);
  const others = answers.filter((answer) => answer !== root);
  if (others.length === 0) return [captured];
  const lengthOf = (element: Element): number => readText(element, page).text.length;
  function lengthOfOneOver(length: number): number | undefined {
    for (const other of others) {
      // Markup is never shorter than its text, and its length is known.
      const own = other.endIndex - other.startIndex >= length ? lengthOf(other) : 0;
      if (own >= length) return own;
    }
    return undefined;
  }
  return [withDoubts(captured, lengthOf(root), { isInner: !answers.includes(root), lengthOfOneOver })];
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
