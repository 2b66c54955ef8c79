// What a value looks like, whether or not it fits.
import { isRecord } from "@kit/core";
import type { JsonObject } from "../json-object.js";
import { countKnownKeys } from "./keys.js";
import { branchesOf, type Shape } from "./shape.js";

const FAILURE_KEY = /^(?:errors?|err|exception|refusal|error_?(?:message|code))$/i;

/** Whether it is the kind of container that the shape wants, and has something in common with it. */
export function resembles(value: unknown, shape: Shape): boolean {
  return branchesOf(shape).some((branch) => {
    if (branch.kind === "object")
      return (
        isRecord(value) && (branch.takesAnyKey || branch.properties.size === 0 || countKnownKeys(value, branch) > 0)
      );
    if (branch.kind !== "list" || !Array.isArray(value)) return false;
    const item = branch.first[0] ?? branch.rest;
    return (
      value.length === 0 ||
      item.kind === "any" ||
      (isRecord(value[0]) ? resembles(value[0], item) : !branchesOf(item).every(({ kind }) => kind === "object"))
    );
  });
}

/** `{"error": "rate limit"}` or `{"success": false}`, by a key that the shape does not have. */
export function isFailure(value: JsonObject, shape: Shape): boolean {
  return Object.entries(value).some(([key, said]) => {
    if (shape.kind === "object" && shape.properties.has(key)) return false;
    if (FAILURE_KEY.test(key)) return typeof said === "object" ? Object.keys(said ?? {}).length > 0 : Boolean(said);
    return /^(?:success|ok)$/.test(key)
      ? said === false
      : /^(?:status|type)$/.test(key) && /^(?:error|fail)/i.test(`${typeof said === "string" && said}`);
  });
}

/** `{"type": "object", "properties": {…}}`, with schemas or with values in it, unless the shape has such a key itself. */
export function isFormOfSchema(value: JsonObject, shape: Shape): boolean {
  const holder = value.type === "object" ? "properties" : value.type === "array" ? "items" : undefined;
  if (holder === undefined || !isRecord(value[holder])) return false;
  return shape.kind !== "object" || !(shape.properties.has(holder) || shape.takesAnyKey || shape.properties.size === 0);
}

/** A schema whose properties or items are schemas too. */
export function isEchoOfSchema(value: JsonObject, shape: Shape): boolean {
  const isSchema = (part: unknown): boolean =>
    isRecord(part) &&
    (/^(?:string|number|integer|boolean|array|object)$/.test(`${typeof part.type === "string" && part.type}`) ||
      "$ref" in part ||
      "anyOf" in part);
  return (
    isFormOfSchema(value, shape) &&
    (value.type === "array" ? isSchema(value.items) : Object.values(value.properties as JsonObject).some(isSchema))
  );
}

export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object" || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isSameJson((a as JsonObject)[key], (b as JsonObject)[key]))
  );
}
