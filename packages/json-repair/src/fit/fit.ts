// The outcome of fitting one value, and how the kinds of shape call on each other.

import { capDiagnostics, isRecord, quote } from "@kit/core";
import { describePath } from "../schema.js";
import { type ChangeCode, type FitCode, type FitDiagnostic, severityOf } from "./codes.js";
import { describeShape, type Shape } from "./shape.js";

export type Step = string | number;

/** A change or a fault, or else those of one part. Paths, and the messages of readings, are put together only at the end. */
export type Remark =
  | { readonly code: FitCode; readonly message: string }
  | { readonly code: FitCode; readonly from: unknown; readonly to: unknown }
  | { readonly step: Step; readonly inner: readonly Remark[] };

export interface Fit {
  /** A part that does not fit is left as it came, since the validator may yet take it. */
  readonly value: unknown;
  readonly remarks: readonly Remark[];
  readonly changes: number;
  readonly faults: number;
  /** Some fault stands whatever the validator says, as data would be lost or guessed. */
  readonly isFinal?: boolean;
}

/** `spelling` is how a number was written, where that is known and differs from its shortest form. */
export interface Fitter {
  /** Also takes a value out of what it is wrapped in, or wraps it. */
  fit(value: unknown, shape: Shape, spelling?: string): Fit;
  /** The value stays the kind of container that it is. */
  fitInPlace(value: unknown, shape: Shape, spelling?: string): Fit;
  fitPart(container: object, step: Step, shape: Shape): Fit;
  /** The value of JSON in a string, with its repairs. Undefined for a string that holds none. */
  readString(text: string): Fit | undefined;
  /** The text is cut off, so an absent key may only have been lost. */
  readonly isCut: boolean;
}

const NONE: readonly Remark[] = [];

export function kept(value: unknown): Fit {
  return { value, remarks: NONE, changes: 0, faults: 0 };
}

/** `fit` after one more change. */
export function after(code: FitCode, message: string, fit: Fit): Fit {
  return { ...fit, remarks: [{ code, message }, ...fit.remarks], changes: fit.changes + 1 };
}

export function readAs(code: ChangeCode, from: unknown, value: unknown): Fit {
  return { value, remarks: [{ code, from, to: value }], changes: 1, faults: 0 };
}

export function mismatch(value: unknown, shape: Shape): Fit {
  return faulty(value, "schema", `Expected ${describeShape(shape)}, got ${show(value)}.`);
}

export function faulty(value: unknown, code: FitCode, message: string): Fit {
  return { value, remarks: [{ code, message }], changes: 0, faults: 1, isFinal: code !== "schema" };
}

export function show(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === "string" ? quote(value) : isRecord(value) ? "an object" : String(value);
}

/** Gathers the outcomes of a container's parts. */
export class Parts {
  private readonly remarks: Remark[] = [];
  private changes = 0;
  private faults = 0;
  private isFinal = false;

  /** Gives the part's value. */
  add(step: Step, { value, remarks, changes, faults, isFinal = false }: Fit): unknown {
    if (remarks.length > 0) this.remarks.push({ step, inner: remarks });
    this.changes += changes;
    this.faults += faults;
    this.isFinal ||= isFinal;
    return value;
  }

  /** The container itself, when nothing in it changed. */
  finish(original: unknown, make: () => unknown): Fit {
    const { remarks, changes, faults, isFinal } = this;
    return { value: changes > 0 ? make() : original, remarks, changes, faults, isFinal };
  }
}

/** Past `most` of one code, the rest are only counted. */
export function diagnosticsOfFit({ remarks }: Fit, most: number, withGot = false): FitDiagnostic[] {
  const diagnostics: FitDiagnostic[] = [];
  const counts = new Map<FitCode, number>();
  const path: Step[] = [];
  function visit(remark: Remark): void {
    if ("step" in remark) {
      path.push(remark.step);
      remark.inner.forEach(visit);
      path.pop();
      return;
    }
    const { code } = remark;
    const count = (counts.get(code) ?? 0) + 1;
    counts.set(code, count);
    if (count > most) return;
    const message = "message" in remark ? remark.message : `Read ${show(remark.from)} as ${show(remark.to)}.`;
    diagnostics.push({
      code,
      severity: severityOf(code),
      message: `${describePath(path)}: ${message}`,
      path: [...path],
      ...(withGot && "from" in remark && { got: remark.from }),
    });
  }
  remarks.forEach(visit);
  for (const [code, count] of counts)
    if (count > most) diagnostics.push({ code, severity: severityOf(code), message: "", omitted: count - most });
  return capDiagnostics(diagnostics, most);
}
