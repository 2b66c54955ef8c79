// Where the parameters of an entry point are untrusted.

import type { Body } from "../../parse/syntax.js";
import type { Rules } from "../../rules/compile-rules.js";
import { SENTENCES, sourcesFor } from "../../rules/parameter-sources.js";
import type { ParameterSource } from "../../rules/rule-data.js";
import { type Classify, fieldName, isField, type Place, POINTEE } from "../domain/access-path.js";

export function takesUntrusted(body: Body, rules: Rules): boolean {
  return body.parameters.some((parameter) => sourcesFor(body, parameter, rules).length > 0);
}

export function classifierOf(body: Body, rules: Rules): Classify {
  return (parent, key, { variable }) => {
    if (variable?.storage !== "parameter") return undefined;
    const entry = sourcesFor(body, variable, rules).find((rule) => startsAt(rule, parent, key));
    if (!entry) return undefined;
    const element = entry.field ? (keysOf(parent).find((each) => each.startsWith("[")) ?? "") : "";
    const name = `${variable.name}${element}${entry.field ? `.${entry.field}` : ""} ${SENTENCES[entry.holds]}`;
    return { entry, source: { kind: "source", body, line: body.line, name, doubt: entry.doubt } };
  };
}

function keysOf(place: Place | undefined): string[] {
  return place?.parent ? [...keysOf(place.parent), place.key] : [];
}

function startsAt({ holds, field = "" }: ParameterSource, parent: Place | undefined, key: string): boolean {
  const keys = parent ? [...keysOf(parent), key] : [];
  if (keys.filter(isField).map(fieldName).join(".") !== field) return false;
  const pointers = keys.slice(keys.findLastIndex(isField) + 1).filter((each) => each === POINTEE).length;
  return pointers === { number: 0, size: 0, data: 1, shared: 1, strings: 2 }[holds];
}
