// A value that is the wrong kind of container, or in one too many.

import { isRecord, quote } from "@kit/core";
import type { JsonObject } from "../json-object.js";
import { after, type Fit, type Fitter, faulty } from "./fit.js";
import { countKnownKeys } from "./keys.js";
import { makeList } from "./kinds/list.js";
import { makeObject } from "./kinds/object.js";
import { isEchoOfSchema, isFailure, resembles } from "./recognize.js";
import { branchesOf, describeShape, type Shape } from "./shape.js";

const WRAPPER_KEY = /^(?:arguments|args|parameters|properties|input|output|results?|data|response|answer)$/i;

export function isWrapperKey(key: string): boolean {
  return WRAPPER_KEY.test(key);
}

/** Undefined when no other reading suggests itself. `shape` is no union. */
export function reshape(value: unknown, shape: Shape, fitter: Fitter, spelling?: string): Fit | undefined {
  const isContainer = shape.kind === "object" || shape.kind === "list";
  const inString = isContainer && typeof value === "string" ? fitter.readString(value) : undefined;
  if (inString) {
    if (inString.faults > 0) return inString;
    const fit = fitter.fit(inString.value, shape);
    return { ...fit, remarks: [...inString.remarks, ...fit.remarks], changes: fit.changes + inString.changes };
  }
  if (Array.isArray(value)) {
    const [only] = value;
    const isWrapped = value.length === 1 && (shape.kind !== "list" || Array.isArray(only)) && shape.kind !== "null";
    const inner = isWrapped
      ? after("unwrapped", "Took it out of a list of one.", fitter.fitPart(value, 0, shape))
      : undefined;
    if (inner && (inner.faults === 0 || resembles(only, shape))) return inner;
    return shape.kind === "object" ? makeObject(value, shape, fitter) : undefined;
  }
  if (isRecord(value) && isContainer) {
    if (isEchoOfSchema(value, shape))
      return faulty(value, "not-an-answer", "This is a schema. Give a value that fits it.");
    const item = shape.kind === "list" ? (shape.first[0] ?? shape.rest) : undefined;
    const isItem =
      item !== undefined &&
      branchesOf(item).some((branch) => branch.kind === "object" && countKnownKeys(value, branch) > 0);
    if (!isItem && isFailure(value, shape))
      return faulty(value, "not-an-answer", `This is an error. Give ${describeShape(shape)}.`);
    const made =
      shape.kind === "list" && (isItem || "0" in value || "1" in value) ? makeList(value, shape, fitter) : undefined;
    if (made?.faults === 0) return made;
    const inner = isItem && made ? undefined : takeFromWrapper(value, shape, fitter);
    if (inner ?? made) return inner ?? made;
  }
  return shape.kind === "list" ? makeList(value, shape, fitter, spelling) : undefined;
}

/** The one value in `wrapper` that can be meant. */
function takeFromWrapper(wrapper: JsonObject, shape: Shape, fitter: Fitter): Fit | undefined {
  const keys = Object.keys(wrapper);
  // An object with keys of the schema is an attempt at it, and what it holds is no stand-in.
  const known = shape.kind === "object" ? countKnownKeys(wrapper, shape) : 0;
  const candidates = keys.flatMap((key) => {
    // Any key may be a record's data, and an example is no answer.
    if (/example|sample/i.test(key) || (shape.kind === "object" && shape.takesAnyKey && !isWrapperKey(key))) return [];
    const held = wrapper[key];
    const content = typeof held === "string" ? fitter.readString(held)?.value : held;
    if (typeof content !== "object" || content === null || (key === "required" && "properties" in wrapper)) return [];
    if (
      known > 0 &&
      shape.kind === "object" &&
      !(isWrapperKey(key) && !shape.properties.has(key) && isRecord(content) && countKnownKeys(content, shape) >= known)
    )
      return [];
    const fit = fitter.fitPart(wrapper, key, shape);
    const isEmptyObject = isRecord(content) && Object.keys(content).length === 0;
    return (fit.faults === 0 && !(isEmptyObject && !isWrapperKey(key))) || resembles(content, shape)
      ? [{ key, fit }]
      : [];
  });
  const [only, other] = candidates;
  if (!only) return undefined;
  if (other)
    return faulty(
      wrapper,
      "ambiguous",
      `Both ${quote(only.key)} and ${quote(other.key)} may be meant. Give ${describeShape(shape)} alone.`,
    );
  const rest = keys.filter((key) => key !== only.key);
  const isEmpty = Array.isArray(only.fit.value) && only.fit.value.length === 0;
  // An empty list fits any list, so it is no answer beside other data.
  if (isEmpty && rest.some((key) => typeof wrapper[key] === "object" && wrapper[key] !== null)) return undefined;
  const message = `Took it out of ${quote(only.key)}`;
  return rest.length > 0
    ? after("keys-left-behind", `${message}, and left ${quote(rest.join(", "), 100)}.`, only.fit)
    : after("unwrapped", `${message}.`, only.fit);
}
