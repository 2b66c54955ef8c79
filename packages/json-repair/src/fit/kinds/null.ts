import { type Fit, kept, mismatch, readAs } from "../fit.js";
import type { Shape } from "../shape.js";

const NOTHING = /^(?:null|none|nil|undefined|)$/i;
const NOT_APPLICABLE = /^n\/a$/i;

/** The change that reads the value as nothing, if it says so. */
export function readAsNothing(value: unknown): "to-null" | "not-applicable" | undefined {
  if (value === null || value === undefined) return "to-null";
  if (typeof value !== "string") return undefined;
  const word = value.trim().replace(/(?<=\w)\.$/, "");
  return NOTHING.test(word) ? "to-null" : NOT_APPLICABLE.test(word) ? "not-applicable" : undefined;
}

export function fitNull(value: unknown, shape: Shape): Fit {
  if (value === null) return kept(value);
  const code = readAsNothing(value);
  // In a union, "None" is sooner the member `none`.
  return code ? { ...readAs(code, value, null), changes: 2 } : mismatch(value, shape);
}
