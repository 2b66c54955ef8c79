import { isRecord } from "@kit/core";
import type { JsonObject } from "../../json-object.js";
import { after, type Fit, type Fitter, faulty, mismatch, Parts, show } from "../fit.js";
import { resembles } from "../recognize.js";
import { hasKind, type ListShape } from "../shape.js";
import { readAsNothing } from "./null.js";

/** The first that the text has is the one, so "1,5; 2,5" has two items. */
const SEPARATORS: readonly RegExp[] = [/[;|、，\n]/, /,\s/, /,/];
const SPACE_BETWEEN_NUMBERS = /(?<=\d) +(?=-?\d)/;

export function fitList(value: unknown, shape: ListShape, fitter: Fitter): Fit {
  if (!Array.isArray(value)) return mismatch(value, shape);
  const parts = new Parts();
  const items = value.map((_, i) => parts.add(i, fitter.fitPart(value, i, shape.first[i] ?? shape.rest)));
  return parts.finish(value, () => items);
}

/** A list from what is none: numbered keys, items with commas between them, or one item. */
export function makeList(value: unknown, shape: ListShape, fitter: Fitter, spelling?: string): Fit | undefined {
  const itemShape = shape.first[0] ?? shape.rest;
  const asList = (items: unknown[]): Fit =>
    after("to-list", `Read ${show(value)} as a list of ${items.length}.`, fitList(items, shape, fitter));
  if (readAsNothing(value) || (isRecord(value) && Object.keys(value).length === 0)) return undefined;
  if (
    isRecord(value) &&
    isNumbered(value) &&
    !(itemShape.kind === "object" && itemShape.takesAnyKey && !Object.values(value).every(isRecord))
  ) {
    const parts = new Parts();
    const items = Object.keys(value).map((key, i) =>
      parts.add(i, fitter.fitPart(value, key, shape.first[i] ?? shape.rest)),
    );
    return after("to-list", "Read numbered keys as a list.", { ...parts.finish(items, () => items) });
  }
  const item = fitter.fitInPlace(value, itemShape, spelling);
  const isText = hasKind(itemShape, "string", "any");
  const separator =
    typeof value === "string"
      ? [...SEPARATORS, ...(isText ? [] : [SPACE_BETWEEN_NUMBERS])].find((each) => each.test(value))
      : undefined;
  if (separator && !isText && typeof value === "string") {
    if (item.faults > 0) return asList(value.split(separator).map((part) => part.trim()));
    // "1,200" and "100 200" are one number or two.
    if (typeof item.value === "number" && !/\.\d/.test(value))
      return faulty(value, "ambiguous", `${show(value)} may be one number or several. Write a list.`);
  }
  if (shape.first.length > 1 || (item.faults > 0 && !resembles(value, itemShape))) return undefined;
  const parts = new Parts();
  const items = [parts.add(0, item)];
  return after(
    separator && isText ? "one-item" : "to-list",
    `Read ${show(value)} as a list of one.`,
    parts.finish(items, () => items),
  );
}

/** Its keys count up from 0 or 1. */
function isNumbered(value: JsonObject): boolean {
  const keys = Object.keys(value);
  const first = keys[0] === "1" ? 1 : 0;
  return keys.every((key, i) => key === String(first + i));
}
