// A value that is still arriving, with the schema's keys and types. What does not fit yet is not shown.
// It is updated in place: each call reads only the containers that are open, and of a list only its new items.
import { isRecord } from "@kit/core";
import type { JsonObject } from "../json-object.js";
import type { Growing } from "../stream/json-stream.js";
import type { Fit, Fitter } from "./fit.js";
import { nameFor } from "./keys.js";
import { discriminated } from "./kinds/union.js";
import { readWithUnit } from "./kinds/units.js";
import { resembles } from "./recognize.js";
import { branchesOf, type ListShape, type ObjectShape, onlyListOf, type Shape } from "./shape.js";

interface View {
  readonly shape: Shape;
  readonly shown: unknown[] | JsonObject;
  isFinal: boolean;
  /** Of a list: how many items will not change again, and how many of those are shown. */
  settled: number;
  settledShown: number;
}

/**
 * The members of an open object are fitted again at each update. Where that is a great many characters, the next update
 * waits for more text, which keeps the whole work linear.
 */
const EFFORT = { free: 4000, forCharacterArrived: 32, ofKey: 8 };

/** The function that it gives takes the value so far, and the length of its text. */
export function createFitPreview(root: Shape, fitter: Fitter): (arriving: Growing, length: number) => Growing {
  const views = new WeakMap<object, View>();
  /** Only a whole value settles which branch of a union it is. */
  const closed = new WeakMap<object, Fit>();
  let open: readonly object[] = [];
  let shownOpen: object[] = [];
  let effort = 0;
  let last: { readonly value: unknown; readonly length: number } = { value: undefined, length: 0 };

  /** Undefined for what cannot be shown. `mayGrow` is for the last value so far. */
  function show(value: unknown, shape: Shape, mayGrow: boolean, name = ""): unknown {
    if (shape.kind === "any") {
      shownOpen.push(...(open.includes(value as object) ? open : []));
      return value;
    }
    if (typeof value === "object" && value !== null) return showContainer(value, shape);
    if (typeof value === "string" && shape.kind !== "string") effort += value.length;
    const direct = fitter.fitInPlace(value, shape);
    const fit =
      direct.faults === 0
        ? direct
        : (readWithUnit(value, name, shape) ?? (mayGrow ? direct : fitter.fit(value, shape)));
    // "1,2" may be the start of "1,234".
    const isEarlyGuess = mayGrow && fit.remarks.some((each) => "code" in each && each.code === "guessed-separator");
    return fit.faults > 0 || isEarlyGuess ? undefined : fit.value;
  }

  function showContainer(value: object, wanted: Shape): unknown {
    const known = views.get(value);
    const ofKind = branchesOf(wanted).filter(({ kind }) => kind === (Array.isArray(value) ? "list" : "object"));
    if (ofKind.length > 1 && !open.includes(value)) {
      if (!closed.has(value)) closed.set(value, fitter.fit(value, wanted));
      const fit = closed.get(value);
      if (fit?.faults === 0) return fit.value;
    }
    const keys = Array.isArray(value) ? [] : Object.keys(value);
    for (const key of keys) effort += EFFORT.ofKey + key.length;
    const shape = discriminated(value, ofKind)[0] ?? ofKind.find((each) => keys.length === 0 || resembles(value, each));
    if (!shape) return showRewrapped(value, wanted);
    if (known?.shape === shape && known.isFinal) return known.shown;
    const view = known?.shape === shape ? known : newView(value, shape);
    view.isFinal = !open.includes(value);
    if (!view.isFinal) shownOpen.push(view.shown);
    if (shape.kind === "list") updateList(value as unknown[], shape, view);
    else updateObject(value as JsonObject, shape as ObjectShape, view);
    return view.shown;
  }

  function newView(value: object, shape: Shape): View {
    const view = { shape, shown: Array.isArray(value) ? [] : {}, isFinal: false, settled: 0, settledShown: 0 };
    views.set(value, view);
    return view;
  }

  function updateList(items: readonly unknown[], shape: ListShape, view: View): void {
    const shown = view.shown as unknown[];
    shown.length = view.settledShown;
    for (let i = view.settled; i < items.length; i++) {
      const mayGrow = !view.isFinal && i === items.length - 1;
      const item = show(items[i], shape.first[i] ?? shape.rest, mayGrow);
      if (item !== undefined || i < shape.first.length) shown.push(item);
      if (!mayGrow) [view.settled, view.settledShown] = [i + 1, shown.length];
    }
  }

  function updateObject(object: JsonObject, shape: ObjectShape, view: View): void {
    const keys = Object.keys(object);
    for (const [i, key] of keys.entries()) {
      const name = shape.properties.has(key) ? key : nameFor(key, shape);
      if (name === undefined && !shape.takesAnyKey && !shape.isLoose && shape.properties.size > 0) continue;
      const mayGrow = !view.isFinal && i === keys.length - 1;
      const value = show(object[key], shape.properties.get(name ?? key) ?? shape.rest, mayGrow, name);
      if (value === undefined) Reflect.deleteProperty(view.shown, name ?? key);
      // Not an assignment, which for "__proto__" would change the prototype.
      else
        Object.defineProperty(view.shown, name ?? key, { value, writable: true, enumerable: true, configurable: true });
    }
  }

  /** A list without its object, an item without its list, or either in a wrapper. */
  function showRewrapped(value: object, wanted: Shape): unknown {
    const list = branchesOf(wanted).find((each) => each.kind === "list");
    const object = branchesOf(wanted).find((each) => each.kind === "object");
    const only = Array.isArray(value) && object ? onlyListOf(object) : undefined;
    if (only) return growing(Object.fromEntries([[only[0], show(value, only[1], false)]]));
    if (list && isRecord(value) && resembles(value, list.rest)) return growing([show(value, list.rest, false)]);
    const inner = Object.values(value).findLast((part) => typeof part === "object" && part !== null);
    return inner && (list || object) ? showContainer(inner, wanted) : undefined;
  }

  function growing(made: object): object {
    shownOpen.push(made);
    return made;
  }

  return (arriving, length) => {
    const hasJustEnded = open.length > 0 && arriving.open.length === 0;
    if (!hasJustEnded && effort > EFFORT.free + EFFORT.forCharacterArrived * (length - last.length))
      return { value: last.value, open: [...shownOpen, ...arriving.open] };
    [open, shownOpen, effort] = [[...arriving.open], [], 0];
    const value = arriving.value === undefined ? undefined : show(arriving.value, root, true);
    last = { value, length };
    return { value, open: shownOpen };
  };
}
