import { capDiagnostics, createLineIndex, type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { compile } from "css-select";
import { type AnyNode, type Element, isTag, isText } from "domhandler";
import type { Answer } from "../answer.js";
import { anchorOf, createClassReader, isControl, noiseOf } from "./page-parts.js";
import { parsePage, TooDeep } from "./parse-page.js";
import { breaksOf, keepsSpaces, TextWriter } from "./text-writer.js";

export const MAX_PAGE_LENGTH: number = 32 * 2 ** 20;

export type CaptureCode =
  "not-text" | "too-large" | "too-deep" | "bad-selector" | "scope-not-found" | "empty" | "ui-noise" | "removed";

export interface CaptureOptions {
  /** A CSS selector for the answer's element. */
  readonly scope: string;
  /** Which match. An index counts from 0. Default `last`. */
  readonly pick?: "first" | "last" | number;
  /** Default `text`. */
  readonly as?: "text" | "html";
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

export interface Capture extends Omit<Answer, "frontmatter"> {
  readonly raw: string;
}

type Test = (element: Element) => boolean;

/** An INVALID capture is still `ok`: it is a true record of the page. Only a wrong selector or a limit is refused. */
export function captureAnswer(html: string, options: CaptureOptions): Result<Capture, CaptureCode> {
  const {
    scope,
    pick = "last",
    as = "text",
    remove = [],
    noise = {},
    maxLength = MAX_PAGE_LENGTH,
    maxDepth = 1000,
    maxDiagnostics = 100,
  } = options;
  if (pick !== "first" && pick !== "last" && !Number.isInteger(pick))
    throw new RangeError(`captureAnswer: pick must be "first", "last" or an index, got ${pick}.`);
  const refuse = (code: CaptureCode, message: string, place = {}): Result<never, CaptureCode> =>
    fail({ code, severity: "error", message, ...place });
  if (typeof html !== "string") return refuse("not-text", `Expected the page as text, got ${typeof html}.`);
  if (html.length > maxLength)
    return refuse("too-large", `The page is over the limit of ${maxLength} characters (option maxLength).`);
  const tests: Test[] = [];
  for (const selector of [scope, ...[remove, noise.selectors ?? []].flat()]) {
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
  const removals = tests.slice(1, 1 + [remove].flat().length);
  const lines = createLineIndex(html);
  let root: Element | undefined;
  try {
    root = parsePage(html, maxDepth)
      .filter(tests[0] as Test)
      .at(pick === "first" ? 0 : pick === "last" ? -1 : pick);
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return refuse(
      "too-deep",
      `The page is nested over the limit of ${maxDepth} levels (option maxDepth).`,
      lines.positionAt(error.at),
    );
  }
  if (!root) {
    const missing: Diagnostic<CaptureCode> = {
      code: "scope-not-found",
      severity: "warning",
      message: `No element matches ${quote(scope, 80)}${typeof pick === "number" ? ` at index ${pick}` : ""}.`,
    };
    return ok(
      {
        extracted: "",
        raw: "",
        status: "INVALID",
        reason: "scope-not-found",
        dom_anchor: scope.trim().replace(/\s+/g, " "),
      },
      [missing],
    );
  }

  const { writer, removed, noisy } = readElement(root, removals, tests.slice(1 + removals.length));
  for (const phrase of noise.phrases ?? [])
    if (phrase && writer.text.includes(phrase)) noisy.push([root, `the phrase ${quote(phrase)}`]);
  const reason = noisy.length > 0 ? "ui-noise" : writer.pieces > 0 ? "ok" : "empty";
  const [start, end] = [root.startIndex ?? 0, (root.endIndex ?? 0) + 1];
  const kept = [start, ...removed.flatMap((element) => [element.startIndex ?? 0, (element.endIndex ?? 0) + 1]), end];
  const extracted =
    as === "html" ? kept.map((from, i) => (i % 2 ? "" : html.slice(from, kept[i + 1]))).join("") : writer.text;

  function tell(
    code: CaptureCode,
    severity: "info" | "warning",
    items: readonly (readonly [Element, string])[],
  ): Diagnostic<CaptureCode>[] {
    const listed = items.slice(0, maxDiagnostics).map(([element, what]) => ({
      code,
      severity,
      message: `${anchorOf(element)} ${what}.`,
      ...lines.positionAt(element.startIndex ?? 0),
    }));
    return items.length > maxDiagnostics
      ? [...listed, { code, severity, message: "", omitted: items.length - maxDiagnostics }]
      : listed;
  }
  const diagnostics = [
    ...tell(
      "ui-noise",
      "warning",
      noisy.map(([element, kind]) => [element, `is or holds interface noise: ${kind}`]),
    ),
    ...tell("empty", "warning", reason === "empty" ? [[root, "holds no text besides its controls"]] : []),
    ...tell(
      "removed",
      "info",
      removed.map((element) => [element, "was removed from Extracted, as a control"]),
    ),
  ];
  return ok(
    {
      extracted,
      raw: html.slice(start, end),
      status: reason === "ok" ? "VALID" : "INVALID",
      reason,
      dom_anchor: anchorOf(root),
    },
    capDiagnostics(diagnostics, maxDiagnostics),
  );
}

/** One walk that writes the text, and lists the controls that it leaves out and the noise that it does not. */
function readElement(
  root: Element,
  removals: readonly Test[],
  noises: readonly Test[],
): { writer: TextWriter; removed: Element[]; noisy: [Element, string][] } {
  const writer = new TextWriter();
  const removed: Element[] = [];
  const noisy: [Element, string][] = [];
  const anyOf = (tests: readonly Test[]): Test | undefined =>
    tests.length > 0 ? (element) => tests.some((test) => test(element)) : undefined;
  const [isRemoved, isNoise] = [anyOf(removals), anyOf(noises)];
  const readClasses = createClassReader();
  function visit(element: Element, inherited: boolean): void {
    const classes = readClasses(element);
    if (element !== root && (classes.control || isControl(element) || isRemoved?.(element)))
      return void removed.push(element);
    const preserved = inherited || classes.keepsSpaces || keepsSpaces(element);
    const breaks = breaksOf(element);
    const before = writer.pieces;
    writer.block(breaks);
    if (element.name === "br") writer.separator("\n");
    let cells = 0;
    for (const child of element.children) {
      // A line break right after <pre> is not shown.
      if (isText(child))
        writer.words(element.name === "pre" && !child.prev ? child.data.replace(/^\r?\n/, "") : child.data, preserved);
      else if (isTag(child)) {
        if ((child.name === "td" || child.name === "th") && cells++ > 0) writer.separator("\t");
        visit(child, preserved);
      }
    }
    writer.block(breaks);
    if (writer.pieces === before) return;
    // An answer's own element is often a live region, and has classes such as `with-feedback`.
    const own =
      element === root
        ? element.attribs.role === "status"
          ? undefined
          : noiseOf(element)
        : (noiseOf(element) ?? classes.noise);
    const kind = own ?? (isNoise?.(element) ? "a match of the noise selectors" : undefined);
    if (kind) noisy.push([element, kind]);
  }
  visit(root, false);
  return { writer, removed, noisy };
}
