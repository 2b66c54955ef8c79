// Where the parameters of an entry point are untrusted.

import type { Body } from "../../parse/syntax.js";
import type { Rules } from "../../rules/compile-rules.js";
import { SENTENCES, sourcesFor } from "../../rules/parameter-sources.js";
import type { ParameterSource } from "../../rules/rule-data.js";
import type { AccessPath, Classify } from "../domain/access-path.js";
import { isElement, isField, type PathStep, POINTEE, spell } from "../domain/path-step.js";

export function classifierOf(body: Body, rules: Rules): Classify {
  return (parent, step, { variable }) => {
    if (variable?.storage !== "parameter") return undefined;
    const entry = sourcesFor(body, variable, rules).find((rule) => startsAt(rule, parent, step));
    if (!entry) return undefined;
    const element = stepsOf(parent).find(isElement);
    const member = entry.field ? `${element ? spell(element) : ""}.${entry.field}` : "";
    const name = `${variable.name}${member} ${SENTENCES[entry.holds]}`;
    return {
      entry,
      source: { kind: "source", body, line: body.line, name, parameter: variable.name, doubt: entry.doubt },
    };
  };
}

function stepsOf(path: AccessPath | undefined): PathStep[] {
  return path?.parent ? [...stepsOf(path.parent), path.step] : [];
}

function startsAt({ holds, field = "" }: ParameterSource, parent: AccessPath | undefined, step: PathStep): boolean {
  const steps = parent ? [...stepsOf(parent), step] : [];
  const names = steps.filter(isField).map(({ name }) => name);
  if (names.join(".") !== field) return false;
  const pointers = steps.slice(steps.findLastIndex(isField) + 1).filter((each) => each === POINTEE).length;
  return pointers === { number: 0, size: 0, data: 1, shared: 1, strings: 2 }[holds];
}
