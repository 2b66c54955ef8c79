import { capDiagnostics, fail, ok, quote, type Result } from "@kit/core";
import { candidateOf } from "../../find/candidate.js";
import { checkText, limitsOf, type RepairOptions } from "../../options.js";
import { refusedByStrict } from "../../strict.js";
import { checkFit } from "../check-fit.js";
import type { FitCode } from "../codes.js";
import { type FitSchema, type OutputOf, prepare } from "../schema/prepare.js";
import { badCall, CallText, UNSAFE_TO_RUN } from "./call.js";
import { findCalls } from "./find-calls.js";

export type Tools = Readonly<Record<string, FitSchema>>;

export type ToolCall<T extends Tools | undefined = undefined> = T extends Tools
  ? { [Name in keyof T & string]: { readonly name: Name; readonly arguments: OutputOf<T[Name]> } }[keyof T & string]
  : { readonly name: string; readonly arguments: Record<string, unknown> };

export interface ToolCallOptions<T extends Tools | undefined> extends Omit<RepairOptions<FitCode>, "finished"> {
  /** The schema of each tool's arguments, by its name. With it, arguments are fitted and other names are refused. */
  readonly tools?: T;
}

const ANY_ARGUMENTS = { type: "object" };

/**
 * The tool calls that a model wrote into its text, in order, and none for a plain answer. If one is cut off or cannot
 * be read, all are refused.
 *
 * @example
 * extractToolCalls('<tool_call>{"name": "now", "arguments": {}}</tool_call>'); // { ok: true, value: [{ name: "now", arguments: {} }], … }
 */
export function extractToolCalls<T extends Tools | undefined = undefined>(
  reply: string,
  options: ToolCallOptions<T> = {},
): Result<ToolCall<T>[], FitCode> {
  const { tools, strict } = options;
  const limits = limitsOf(options);
  for (const schema of Object.values<FitSchema>(tools ?? {})) prepare(schema);
  const refusal = checkText(reply, limits);
  if (refusal) return refusal;
  const text = new CallText(reply, limits);
  const found = findCalls(text);
  if (!found.ok) return found;

  const stray = found.value.find(({ strayKey }) => strayKey !== undefined);
  if (stray)
    return badCall(`The call of ${quote(stray.name)} has ${quote(stray.strayKey ?? "")} outside its arguments.`);

  const diagnostics = [...found.diagnostics];
  const calls = found.value.map(({ name: written, arguments: given }, i) => {
    const name = tools && Object.hasOwn(tools, written) ? written : written.replace(/^functions\./, "");
    const schema = tools ? Object.hasOwn(tools, name) && tools[name] : ANY_ARGUMENTS;
    const fitted = schema
      ? checkFit(candidateOf({ value: given }), prepare(schema), { limits }, text.spellings)
      : unknownTool(tools);
    for (const each of fitted.diagnostics)
      diagnostics.push({
        ...each,
        message: `${quote(name)}: ${each.message}`,
        path: schema ? [i, "arguments", ...(each.path ?? [])] : [i, "name"],
      });
    return { name, arguments: fitted.ok && fitted.value.output } as ToolCall<T>;
  });
  const all = capDiagnostics(diagnostics, limits.maxDiagnostics);
  const refused = refusedByStrict(all, UNSAFE_TO_RUN) ?? refusedByStrict(all, strict) ?? all;
  return refused.some(({ severity }) => severity === "error") ? fail(refused) : ok(calls, all);
}

export function unknownTool(tools: object = {}): Result<never, FitCode> {
  return fail({
    code: "unknown-tool",
    severity: "error",
    message: `There is no such tool. Call one of: ${Object.keys(tools).join(", ").slice(0, 1000)}.`,
  });
}
