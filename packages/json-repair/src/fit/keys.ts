// Which of a shape's properties a key stands for.
import type { JsonObject } from "../json-object.js";
import { looseKey } from "./loose.js";
import type { ObjectShape } from "./shape.js";

/** The schema's name for a key that is none of its own, if just one looks alike. A record's keys are data. */
export function nameFor(key: string, shape: ObjectShape): string | undefined {
  const [name, other] = shape.alike.get(looseKey(key)) ?? [];
  return name === undefined || other !== undefined || (shape.takesAnyKey && !shape.required.has(name))
    ? undefined
    : name;
}

export function countKnownKeys(value: JsonObject, shape: ObjectShape): number {
  return Object.keys(value).filter((key) => shape.properties.has(key) || nameFor(key, shape) !== undefined).length;
}
