// Code with no entry point of its own is a library, whatever it reads besides: its callers give it the untrusted bytes.
import type { CallGraph } from "../call-graph/call-graph.js";
import type { Body } from "../parse/syntax.js";
import type { Rules } from "./compile-rules.js";
import { extentAmongParameters } from "./extents.js";
import { takesUntrusted } from "./parameter-sources.js";
import type { ParameterSource } from "./rule-data.js";

/** Such a buffer is for the function to fill. */
const OUTPUT = /^(?:out|d[e]?st|to$|res)|out(?:put)?$/i;
const FILLS = /write|encode|serial|print|format|build|make|pack(?!et)|init|get|read|recv/i;

function pairsOf({ name, parameters }: Body): ParameterSource[] {
  const pairs = [...parameters.entries()].filter(([at]) => extentAmongParameters(parameters, at));
  const constant = pairs.filter(([, { pointsToConst }]) => pointsToConst);
  const inputs =
    constant.length > 0 || FILLS.test(name)
      ? constant
      : pairs.filter(([, each]) => !OUTPUT.test(each.name)).slice(0, 1);
  return inputs.map(([parameter]) => ({ function: name, parameter, holds: "data" }));
}

/** The sources that are assumed. There are none for a program, or where the user's own rules name the sources. */
export function librarySources({ entries }: CallGraph, rules: Rules): ParameterSource[] {
  const isEntered = (body: Body): boolean => body.name === "main" || takesUntrusted(body, rules);
  const isLibrary = !entries.some(isEntered) && !rules.own.sources && rules.own.extends !== undefined;
  return isLibrary ? entries.filter(({ isExternal }) => isExternal).flatMap(pairsOf) : [];
}
