// A value can pass its validator and still lose data behind optional keys. This quick walk tells when to look closer.
import type { JsonObject } from "../json-object.js";
import { nameFor } from "./keys.js";
import { discriminated } from "./kinds/union.js";
import { branchesOf, type ObjectShape, type Shape } from "./shape.js";

/** For a container. Shapes with no optional key at any depth have none. */
type Walk = (value: object) => boolean;

const walks = new WeakMap<Shape, Walk | undefined>();

export function mayLoseData(value: unknown, shape: Shape): boolean {
  return typeof value === "object" && value !== null && walkOf(shape)?.(value) === true;
}

function walkOf(shape: Shape): Walk | undefined {
  if (!walks.has(shape)) walks.set(shape, hasOptionalKey(shape) ? makeWalk(shape) : undefined);
  return walks.get(shape);
}

function hasOptionalKey(shape: Shape): boolean {
  const reached = new Set([shape]);
  for (const each of reached) {
    if (each.kind === "object" && [...each.properties.keys()].some((name) => !each.required.has(name))) return true;
    const parts =
      each.kind === "object"
        ? [...each.properties.values(), each.rest]
        : each.kind === "list"
          ? [...each.first, each.rest]
          : branchesOf(each);
    for (const part of parts) reached.add(part);
  }
  return false;
}

function makeWalk(shape: Shape): Walk {
  if (shape.kind === "object") return objectWalk(shape);
  if (shape.kind === "list") {
    return (value) => {
      const rest = walkOf(shape.rest);
      return (
        Array.isArray(value) &&
        value.some((item, i) =>
          i < shape.first.length
            ? mayLoseData(item, shape.first[i] as Shape)
            : typeof item === "object" && item !== null && rest?.(item),
        )
      );
    };
  }
  return (value) => {
    const ofKind = branchesOf(shape).filter(({ kind }) => kind === (Array.isArray(value) ? "list" : "object"));
    const [only, other] = ofKind.length > 1 ? discriminated(value, ofKind) : ofKind;
    return !only || other !== undefined || mayLoseData(value, only);
  };
}

function objectWalk(shape: ObjectShape): Walk {
  const { properties } = shape;
  const names = [...properties.keys()];
  return (value) => {
    let own = 0;
    let others = 0;
    for (const key in value) {
      // Keys mostly come in the schema's order, which saves looking them up.
      if (key === names[own] || properties.has(key)) own++;
      else others++;
      const item = (value as JsonObject)[key];
      if (typeof item === "object" && mayLoseData(item, properties.get(key) ?? shape.rest)) return true;
    }
    return others > 0 && own < names.length && ((own === 0 && !shape.takesAnyKey) || hasMisspelledKey(value, shape));
  };
}

function hasMisspelledKey(value: object, shape: ObjectShape): boolean {
  return Object.keys(value).some((key) => {
    const name = shape.properties.has(key) ? undefined : nameFor(key, shape);
    return name !== undefined && !Object.hasOwn(value, name);
  });
}
