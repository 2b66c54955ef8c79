// What reading a reply said of its parts, which the extraction alone does not show.
import type { Diagnostic } from "@kit/core";
import { amountIn, type FitDiagnostic } from "@kit/json-repair/fit";
import { MAX_FIELDS } from "../limits.js";
import type { Path } from "./path.js";

/** The options of `fitJson` with which it tells of every part. */
export const FIELD_BY_FIELD = { partial: "keep", maxDiagnostics: MAX_FIELDS } as const;

/** As a log keeps them. Paths are those of the extraction. */
export interface Remarks {
  /** Present when the reply did not fit its schema. These parts are there, and wrong. */
  readonly misfits?: readonly Path[];
  /** The numbers whose text says more than their value: a currency, or a mark that may be decimal. */
  readonly as_written?: readonly { readonly path: Path; readonly text: string }[];
}

/** From the diagnostics of `fitJson`, with `partial`. */
export function remarksOf(diagnostics: readonly Diagnostic[]): Remarks {
  const unfit = (diagnostics as FitDiagnostic[]).filter(({ code }) => code === "does-not-fit");
  const written = (diagnostics as FitDiagnostic[]).flatMap(({ code, path, got: text }) => {
    if (!path || typeof text !== "string" || (code !== "to-number" && code !== "guessed-separator")) return [];
    const amount = amountIn(text);
    return amount?.currencies || amount?.byDecimalMark ? { path, text } : [];
  });
  return {
    ...(unfit.length > 0 && { misfits: unfit.flatMap(({ path, got }) => (path && got !== undefined ? [path] : [])) }),
    ...(written.length > 0 && { as_written: written }),
  };
}

/** The same, as a tree that is walked beside the extraction. */
export interface RemarkNode {
  isMisfit?: true;
  written?: string;
  readonly inner: Map<string | number, RemarkNode>;
}

export function treeOf({ misfits = [], as_written: written = [] }: Remarks): RemarkNode {
  const root: RemarkNode = { inner: new Map() };
  const nodeAt = (path: Path): RemarkNode =>
    path.reduce((node, step) => {
      if (!node.inner.has(step)) node.inner.set(step, { inner: new Map() });
      return node.inner.get(step) as RemarkNode;
    }, root);
  for (const path of misfits) nodeAt(path).isMisfit = true;
  for (const { path, text } of written) nodeAt(path).written = text;
  return root;
}
