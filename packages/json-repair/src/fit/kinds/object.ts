import { isRecord, quote } from "@kit/core";
import type { JsonObject } from "../../json-object.js";
import { after, type Fit, type Fitter, faulty, kept, mismatch, Parts, show } from "../fit.js";
import { nameFor } from "../keys.js";
import { isFailure, isFormOfSchema, isSameJson } from "../recognize.js";
import { branchesOf, describeShape, hasKind, type ObjectShape, onlyListOf, type Shape } from "../shape.js";
import { readAsNothing } from "./null.js";
import { readWithUnit } from "./units.js";

export function fitObject(value: unknown, shape: ObjectShape, fitter: Fitter): Fit {
  if (!isRecord(value)) return mismatch(value, shape);
  if (isFormOfSchema(value, shape))
    return faulty(value, "not-an-answer", "This is a schema. Give a value that fits it.");
  const parts = new Parts();
  const fitted = new Map<string, unknown>();
  /** For each name of the schema that has been given, the key that gave it. */
  const claims = new Map<string, string>();
  for (const key of Object.keys(value)) {
    const alike = shape.properties.has(key) ? key : nameFor(key, shape);
    // Beside the schema's own spelling with a value, another is just one more key.
    const name =
      alike !== undefined && (alike === key || !Object.hasOwn(value, alike) || isLeftOut(alike)) ? alike : undefined;
    const rival = name === undefined ? undefined : claims.get(name);
    if (name === undefined) fitted.set(key, parts.add(key, fitOther(key)));
    else if (rival !== undefined)
      parts.add(
        name,
        isSameJson(value[rival], value[key])
          ? renamed(key, kept(null))
          : faulty(null, "ambiguous", `Both ${quote(rival)} and ${quote(key)} give it, with different values.`),
      );
    else {
      claims.set(name, key);
      const wanted = shape.properties.get(name) as Shape;
      const asGiven = fitter.fitPart(value, key, wanted);
      const hasUnit =
        asGiven.faults > 0 || asGiven.remarks.some((each) => "code" in each && each.code === "unchecked-unit");
      const fit = (hasUnit && readWithUnit(value[key], name, wanted)) || asGiven;
      const nothing = fit.faults > 0 && !shape.required.has(name) && readAsNothing(value[key]);
      if (nothing)
        parts.add(
          name,
          after(
            nothing === "to-null" ? "empty-key" : nothing,
            `Left out this key, which held ${show(value[key])}.`,
            kept(null),
          ),
        );
      else fitted.set(name, parts.add(name, name === key ? fit : renamed(key, fit)));
    }
  }

  const hasOwnData = [...claims.keys()].some((name) => fitted.has(name));
  if (!hasOwnData && fitted.size > 0 && shape.properties.size > 0 && !shape.takesAnyKey) {
    const names = [...shape.properties.keys()].join(", ");
    return faulty(
      value,
      "not-an-answer",
      `Expected an object with the keys ${names.slice(0, 300)}, got one with ${quote([...fitted.keys()].join(", "), 100)}.`,
    );
  }
  const mayFill = hasOwnData && !fitter.isCut && !isFailure(value, shape);
  for (const name of shape.required) {
    if (fitted.has(name)) continue;
    const wanted = shape.properties.get(name) ?? shape.rest;
    if (mayFill && hasKind(wanted, "null"))
      fitted.set(name, parts.add(name, after("absent-key", "This key is absent, and was read as null.", kept(null))));
    else parts.add(name, faulty(undefined, "schema", `This key is missing. Give ${describeShape(wanted)}.`));
  }
  // Unlike an assignment, this keeps "__proto__" a key.
  return parts.finish(value, () => Object.fromEntries(fitted));

  function fitOther(key: string): Fit {
    const fit = fitter.fitPart(value as JsonObject, key, shape.rest);
    return branchesOf(shape.rest).length === 0 ? faulty(fit.value, "schema", "The schema has no such key.") : fit;
  }

  function isLeftOut(name: string): boolean {
    const given = (value as JsonObject)[name];
    return (
      !shape.required.has(name) &&
      readAsNothing(given) !== undefined &&
      fitter.fit(given, shape.properties.get(name) as Shape).faults > 0
    );
  }
}

function renamed(key: string, fit: Fit): Fit {
  return after("renamed-key", `It was written ${quote(key)}.`, fit);
}

/** `{ items: […] }` from its list alone. */
export function makeObject(value: readonly unknown[], shape: ObjectShape, fitter: Fitter): Fit | undefined {
  const only = onlyListOf(shape);
  if (!only) return undefined;
  const parts = new Parts();
  const object = Object.fromEntries([[only[0], parts.add(only[0], fitter.fitInPlace(value, only[1]))]]);
  return after(
    "to-object",
    `Read the list as that of ${quote(only[0])}.`,
    parts.finish(object, () => object),
  );
}
