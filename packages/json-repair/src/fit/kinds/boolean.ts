import { type Fit, kept, mismatch, readAs } from "../fit.js";
import { looseWord } from "../loose.js";
import type { Shape } from "../shape.js";

const WORDS: ReadonlyMap<string, boolean> = new Map(
  Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }),
);

export function fitBoolean(value: unknown, shape: Shape): Fit {
  if (typeof value === "boolean") return kept(value);
  const meant =
    typeof value === "string" || typeof value === "number" ? WORDS.get(looseWord(String(value))) : undefined;
  if (meant === undefined) return mismatch(value, shape);
  // In a union, "1" is sooner a number.
  return { ...readAs("to-boolean", value, meant), changes: value === "0" || value === "1" ? 2 : 1 };
}
