import { type Fit, kept, mismatch } from "../fit.js";
import type { Shape } from "../shape.js";
import { readNumber } from "./read-number.js";
import { readWithoutUnit } from "./units.js";

export function fitNumber(value: unknown, shape: Shape, dropsUnits: boolean): Fit {
  const wantsInteger = shape.kind === "integer";
  if (wantsInteger ? Number.isInteger(value) : Number.isFinite(value)) return kept(value);
  if (typeof value !== "string") return mismatch(value, shape);
  return (
    readNumber(value, wantsInteger) || (dropsUnits && readWithoutUnit(value, wantsInteger)) || mismatch(value, shape)
  );
}
