// Where the parameters of an entry are untrusted.
import type { Body, Variable } from "../parse/syntax.js";
import { matches, type Rules } from "./compile-rules.js";
import type { ParameterSource } from "./rule-data.js";

export const SENTENCES: Readonly<Record<ParameterSource["holds"], string>> = {
  number: "is an untrusted number",
  size: "is an untrusted size",
  data: "points to untrusted data",
  shared: "points to memory that the other side can change",
  strings: "holds untrusted strings",
};

export function sourcesFor(body: Body, parameter: Variable, rules: Rules): ParameterSource[] {
  return rules.parameters.filter(
    (rule) =>
      (rule.type === undefined || rule.type === parameter.typeName) &&
      (rule.function === undefined || matches(rule.function, body.name)) &&
      (rule.parameter === undefined || body.parameters[rule.parameter] === parameter),
  );
}

export function takesUntrusted(body: Body, rules: Rules): boolean {
  return body.parameters.some((parameter) => sourcesFor(body, parameter, rules).length > 0);
}
