import { type Fit, kept, mismatch, readAs } from "../fit.js";
import type { Shape } from "../shape.js";

export function fitString(value: unknown, shape: Shape, spelling: string | undefined): Fit {
  if (typeof value === "string") return kept(value);
  // Without its spelling, a number this large has already lost digits.
  const isKnown = typeof value === "number" && (spelling !== undefined || Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  return isKnown ? readAs("to-string", value, spelling ?? String(value)) : mismatch(value, shape);
}
