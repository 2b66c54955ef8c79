// Where the parameters of an entry point are untrusted.

import type { Body, Variable } from "../../parse/syntax.js";
import { matches, type Rules } from "../../rules/compile-rules.js";
import type { ParameterSource } from "../../rules/rule-data.js";
import { type Classify, fieldName, isField, type Place, POINTEE } from "../domain/access-path.js";

const SENTENCES: Readonly<Record<ParameterSource["holds"], string>> = {
  number: "is an untrusted number",
  size: "is an untrusted size",
  data: "points to untrusted data",
  shared: "points to memory that the other side can change",
  strings: "holds untrusted strings",
};

function appliesTo(rule: ParameterSource, body: Body, parameter: Variable): boolean {
  return (
    (rule.type === undefined || rule.type === parameter.typeName) &&
    (rule.function === undefined || matches(rule.function, body.name)) &&
    (rule.parameter === undefined || body.parameters[rule.parameter] === parameter)
  );
}

export function takesUntrusted(body: Body, rules: Rules): boolean {
  return body.parameters.some((parameter) => rules.parameters.some((rule) => appliesTo(rule, body, parameter)));
}

export function classifierOf(body: Body, rules: Rules): Classify {
  return (parent, key, { variable }) => {
    if (variable?.storage !== "parameter") return undefined;
    const entry = rules.parameters.find((rule) => appliesTo(rule, body, variable) && startsAt(rule, parent, key));
    if (!entry) return undefined;
    const element = entry.field ? (keysOf(parent).find((each) => each.startsWith("[")) ?? "") : "";
    const name = `${variable.name}${element}${entry.field ? `.${entry.field}` : ""} ${SENTENCES[entry.holds]}`;
    return { entry, source: { kind: "source", body, line: body.line, name } };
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
