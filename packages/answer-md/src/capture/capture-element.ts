// One element of a parsed page, as a capture.
import { type Diagnostic, type LineIndex, ok, quote, type Result } from "@kit/core";
import { anchorOf } from "./anchor.js";
import { NEVER_SHOWN } from "./controls.js";
import { holeOf } from "./holes.js";
import { writeMarkdown } from "./markdown/write-markdown.js";
import type { AnyPick, Capture, CaptureCode, CaptureOptions } from "./options.js";
import { type PageRules, type Reading, readText, type Test } from "./read-text.js";
import { isHidden } from "./styles.js";
import { type AnyNode, type Element, isTag } from "./tree.js";
import { isCutOff, isInBusy } from "./unfinished.js";

const MAX_DIAGNOSTICS = 100;
const QUOTED_LENGTH = 120;

export interface Page extends PageRules {
  readonly html: string;
  readonly lines: LineIndex;
  /** Tells a model's reasoning among what is removed. */
  readonly isReasoning?: Test;
  /** A removed control that showed no word is not told of. A conversation has hundreds. */
  readonly skipsIcons?: boolean;
}

export function captureElement(
  root: Element,
  page: Page,
  options: Omit<CaptureOptions, "scope" | "pick">,
): Result<Capture, CaptureCode> {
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
      ...tell("removed", "warning", [...holes], ([element, why]) => [element, why + wordsOf(element, page)]),
      ...tell(
        "removed",
        "info",
        removed.filter((element) => !holes.has(element) && (!page.skipsIcons || wordsOf(element, page))),
        (element) => [
          element,
          `was removed from Extracted, as ${page.isReasoning?.(element) ? "reasoning" : "a control"}${wordsOf(element, page)}`,
        ],
      ),
    ],
  );
}

/** The start of what a removed element showed, for the end of a message. */
function wordsOf(element: Element, { lookOf }: Page): string {
  const shown = (node: AnyNode): string[] => {
    if (!isTag(node)) return [node.data];
    return NEVER_SHOWN.has(node.name) || isHidden(node, lookOf(node)) ? [] : node.children.flatMap(shown);
  };
  const words = shown(element).join(" ").replace(/\s+/g, " ").trim();
  return /[\p{L}\p{N}]/u.test(words) ? `: ${quote(words, QUOTED_LENGTH)}` : "";
}

function htmlWithout(root: Element, html: string, { removed }: Reading): string {
  const rangeOf = ({ startIndex, endIndex }: Element): [number, number] => [startIndex, endIndex + 1];
  const [start, end] = rangeOf(root);
  const cuts = [start, ...removed.flatMap(rangeOf), end];
  return cuts.map((from, index) => (index % 2 ? "" : html.slice(from, cuts[index + 1]))).join("");
}

export function invalid<Kind extends Capture>(
  captured: Result<Kind, CaptureCode>,
  reason: CaptureCode,
  message: string,
): Result<Kind, CaptureCode> {
  const warning: Diagnostic<CaptureCode> = { code: reason, severity: "warning", message };
  return captured.ok
    ? ok({ ...captured.value, status: "INVALID", reason }, [warning, ...captured.diagnostics])
    : captured;
}

export function notFound({ scope, pick }: AnyPick): Result<Capture, CaptureCode> {
  const dom_anchor = scope.trim().replace(/\s+/g, " ");
  const message = `No element that is shown matches ${quote(scope, 80)}${typeof pick === "number" ? ` at index ${pick}` : ""}.`;
  return ok({ extracted: "", raw: "", status: "INVALID", reason: "scope-not-found", dom_anchor }, [
    { code: "scope-not-found", severity: "warning", message },
  ]);
}
