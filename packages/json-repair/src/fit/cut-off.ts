// What to make of a value whose text ends early. Both work on the value in place.

import { isRecord, quote } from "@kit/core";
import type { Cut } from "../repair/reading.js";
import { after, type Fit, faulty, kept, type Remark, type Step } from "./fit.js";
import { nameFor } from "./keys.js";
import { branchesOf, type Shape } from "./shape.js";

/** Drops the item that the text ends in, from the outermost list that has one, or else a string that it ends in. */
export function dropUnfinished({ open, within, key }: Cut, root: unknown): Fit {
  const path: Step[] = [];
  for (const [depth, container] of open.entries()) {
    const inner = open[depth + 1];
    if (Array.isArray(container)) {
      if (inner || within) container.pop();
      if (container.length === 0)
        return at(path, faulty(root, "not-an-answer", "The text ends before the first item of this list does."));
      return inner || within
        ? at(
            [...path, container.length],
            after("unfinished-item", "Dropped this item, in which the text ends.", kept(root)),
          )
        : kept(root);
    }
    const object = container as Record<string, unknown>;
    path.push(inner ? (Object.keys(object).findLast((name) => object[name] === inner) ?? "") : key);
    if (!inner && within && typeof object[key] === "string") {
      delete object[key];
      return at(path, after("unfinished-item", "Dropped this string, in which the text ends.", kept(root)));
    }
  }
  return kept(root);
}

/** In `{"a": {"p": 1, "q": 2}`, the schema may tell that the missing brace belongs before `q`. */
export function moveStrayKeys(value: unknown, shape: Shape): Remark[] {
  const outer = branchesOf(shape).find(({ kind }) => kind === "object");
  const lastKey = isRecord(value) ? Object.keys(value).at(-1) : undefined;
  if (outer?.kind !== "object" || !isRecord(value) || lastKey === undefined) return [];
  const last = value[lastKey];
  const innerShape = outer.properties.get(outer.properties.has(lastKey) ? lastKey : (nameFor(lastKey, outer) ?? ""));
  const inner = innerShape && branchesOf(innerShape).find(({ kind }) => kind === "object");
  if (inner?.kind !== "object" || inner.takesAnyKey || !isRecord(last)) return [];

  const deeper = moveStrayKeys(last, inner);
  const keys = Object.keys(last);
  const belongsOutside = (key: string): boolean =>
    nameFor(key, inner) === undefined && !Object.hasOwn(value, key) && nameFor(key, outer) !== undefined;
  const stray = keys.slice(keys.findLastIndex((key) => !belongsOutside(key)) + 1);
  for (const key of stray) {
    Object.defineProperty(value, key, Object.getOwnPropertyDescriptor(last, key) as PropertyDescriptor);
    delete (last as Record<string, unknown>)[key];
  }
  const message = `Moved it out of ${quote(lastKey)}, which lacks its closing brace.`;
  return [
    { step: lastKey, inner: deeper },
    ...stray.map((step): Remark => ({ step, inner: [{ code: "moved-key", message }] })),
  ];
}

function at(path: readonly Step[], fit: Fit): Fit {
  return { ...fit, remarks: path.reduceRight((inner, step): readonly Remark[] => [{ step, inner }], fit.remarks) };
}
