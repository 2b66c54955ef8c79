// One element of a parsed page, as a capture.
import { type Diagnostic, type LineIndex, ok, quote, type Result } from "@kit/core";
import { anchorOf } from "./anchor.js";
import { holeOf } from "./holes.js";
import { writeMarkdown } from "./markdown/write-markdown.js";
import type { AnyPick, Capture, CaptureCode } from "./options.js";
import { type PageRules, type Reading, readText } from "./read-text.js";
import type { Element } from "./tree.js";
import { isCutOff, isInBusy } from "./unfinished.js";

const MAX_DIAGNOSTICS = 100;

export interface Page extends PageRules {
  readonly html: string;
  readonly lines: LineIndex;
}

export function captureElement(root: Element, page: Page, options: AnyPick): Result<Capture, CaptureCode> {
  const { as = "text", noise = {}, maxDiagnostics = MAX_DIAGNOSTICS } = options;
  const reading = readText(root, page);
  const { text, removed, withoutTex } = reading;
  const extracted =
    as === "markdown"
      ? writeMarkdown(root, page, removed)
      : ok(as === "html" ? htmlWithout(root, page.html, reading) : text);
  if (!extracted.ok) return extracted;
  const phrases = (noise.phrases ?? []).filter((phrase) => phrase && text.includes(phrase));
  const noisy = [...reading.noisy, ...phrases.map((phrase) => [root, `the phrase ${quote(phrase)}`] as const)];
  // In Markdown, an image is an answer too.
  const isEmpty = reading.isBlank && !(as === "markdown" && extracted.value.includes("!["));
  const isBusy = reading.holdsBusy || isInBusy(root, page.lookOf);
  const reason = noisy.length > 0 ? "ui-noise" : isEmpty ? "empty" : isBusy ? "still-changing" : "ok";
  const holes = new Map<Element, string>();
  for (const element of removed) {
    const hole = holeOf(element, page);
    if (hole) holes.set(element, hole);
  }
  for (const picture of reading.pictures)
    if (as === "text" || (as === "markdown" && picture.name !== "img"))
      holes.set(picture, "is a picture, whose meaning is not in the text");

  function tell<T>(
    code: CaptureCode,
    severity: "info" | "warning",
    items: readonly T[],
    describe: (item: T) => readonly [Element, string],
  ): Diagnostic<CaptureCode>[] {
    const listed = items.slice(0, maxDiagnostics).map((item) => {
      const [element, what] = describe(item);
      return {
        code,
        severity,
        message: `${anchorOf(element)} ${what}.`,
        ...page.lines.positionAt(element.startIndex),
      };
    });
    return items.length > maxDiagnostics
      ? [...listed, { code, severity, message: "", omitted: items.length - maxDiagnostics }]
      : listed;
  }
  return ok(
    {
      extracted: extracted.value,
      raw: page.html.slice(root.startIndex, root.endIndex + 1),
      status: reason === "ok" ? "VALID" : "INVALID",
      reason,
      dom_anchor: anchorOf(root),
      ...(as !== "text" && { extracted_as: as }),
    },
    [
      ...tell("ui-noise", "warning", noisy, ([element, kind]) => [element, `is or holds interface noise: ${kind}`]),
      ...tell("empty", "warning", reason === "empty" ? [root] : [], (element) => [
        element,
        "holds no text besides its controls",
      ]),
      ...tell("still-changing", "warning", isBusy ? [root] : [], (element) => [
        element,
        "was saved while it was being written",
      ]),
      ...tell("page-cut-off", "warning", isCutOff(root, page.html) ? [root] : [], (element) => [
        element,
        "has no end tag, so the page may be cut off",
      ]),
      ...tell("frame-unread", "warning", reading.frames, (element) => [
        element,
        "is a frame, which only capturePage reads",
      ]),
      ...tell("folded", "warning", as === "text" ? reading.folded : [], (element) => [
        element,
        "was closed, so the text holds what the page did not show. To leave it out, remove it",
      ]),
      ...tell("layout-unclear", "warning", as === "html" ? [] : reading.unclear, (doubt) => doubt),
      ...tell("math-without-tex", "warning", as === "html" ? [] : withoutTex, (element) => [
        element,
        "is a formula with no TeX source, so only the text that it shows was written",
      ]),
      ...tell("removed", "warning", [...holes], (hole) => hole),
      ...tell(
        "removed",
        "info",
        removed.filter((element) => !holes.has(element)),
        (element) => [element, "was removed from Extracted, as a control"],
      ),
    ],
  );
}

function htmlWithout(root: Element, html: string, { removed }: Reading): string {
  const rangeOf = ({ startIndex, endIndex }: Element): [number, number] => [startIndex, endIndex + 1];
  const [start, end] = rangeOf(root);
  const cuts = [start, ...removed.flatMap(rangeOf), end];
  return cuts.map((from, index) => (index % 2 ? "" : html.slice(from, cuts[index + 1]))).join("");
}

export function asInnerMatch(captured: Result<Capture, CaptureCode>): Result<Capture, CaptureCode> {
  if (!captured.ok) return captured;
  const message = `${captured.value.dom_anchor} is inside another match of the scope, so it may be only a part of the answer.`;
  return ok(captured.value, [{ code: "inner-match", severity: "warning", message }, ...captured.diagnostics]);
}

export function notFound({ scope, pick }: AnyPick): Result<Capture, CaptureCode> {
  const dom_anchor = scope.trim().replace(/\s+/g, " ");
  const message = `No element that is shown matches ${quote(scope, 80)}${typeof pick === "number" ? ` at index ${pick}` : ""}.`;
  return ok({ extracted: "", raw: "", status: "INVALID", reason: "scope-not-found", dom_anchor }, [
    { code: "scope-not-found", severity: "warning", message },
  ]);
}
