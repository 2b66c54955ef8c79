// A value can pass its validator and still lose data behind optional keys. This quick walk tells when to look closer.
import type { JsonObject } from "../is-object.js";
import { nameFor } from "./kinds/object.js";
import { discriminated } from "./kinds/union.js";
import type { Shape } from "./shape.js";

const known = new WeakMap<Shape, boolean>();

function partsOf(shape: Shape): readonly Shape[] {
  if (shape.kind === "object") return [...shape.properties.values(), shape.rest];
  return shape.kind === "list" ? [...shape.first, shape.rest] : shape.kind === "union" ? shape.branches : [];
}

/** Whether it has an optional key, at any depth. */
function hasOptionalKey(shape: Shape): boolean {
  let has = known.get(shape);
  if (has === undefined) {
    const reached = new Set([shape]);
    for (const each of reached) for (const part of partsOf(each)) reached.add(part);
    has = [...reached].some(
      (each) => each.kind === "object" && [...each.properties.keys()].some((name) => !each.required.has(name)),
    );
    known.set(shape, has);
  }
  return has;
}

export function mayLoseData(value: unknown, shape: Shape): boolean {
  if (typeof value !== "object" || value === null || !hasOptionalKey(shape)) return false;
  if (shape.kind === "union") {
    const ofKind = shape.branches.filter(({ kind }) => kind === (Array.isArray(value) ? "list" : "object"));
    const [only, other] = ofKind.length > 1 ? discriminated(value, ofKind) : ofKind;
    return !only || other !== undefined || mayLoseData(value, only);
  }
  if (Array.isArray(value))
    return shape.kind === "list" && value.some((item, i) => mayLoseData(item, shape.first[i] ?? shape.rest));
  if (shape.kind !== "object") return false;
  let own = 0;
  let others = 0;
  for (const key in value) {
    const part = shape.properties.get(key);
    if (part) own++;
    else others++;
    const item = (value as JsonObject)[key];
    if (typeof item === "object" && mayLoseData(item, part ?? shape.rest)) return true;
  }
  if (others === 0 || own === shape.properties.size) return false;
  const isAbsentName = (key: string): boolean => {
    const name = nameFor(key, shape);
    return name !== undefined && !Object.hasOwn(value, name);
  };
  return (own === 0 && !shape.isRecord) || Object.keys(value).some(isAbsentName);
}
