import { fail, ok, type Result } from "@kit/core";
import type { RepairOptions } from "../options.js";
import { refusedByStrict } from "../strict.js";
import { TEXT_WARNINGS, type TurnDiagnostic } from "../turn/codes.js";
import type { ToolCall } from "../turn/events.js";
import { readTurn } from "../turn/read-turn.js";
import type { Tools } from "../turn/toolbox.js";
import type { FitCode, FitDiagnostic } from "./codes.js";

export interface ToolCallOptions<T extends Tools | undefined> extends Omit<RepairOptions<FitCode>, "finished"> {
  /** The schema of each tool's arguments, by its name. With it, arguments are fitted and other names are refused. */
  readonly tools?: T;
}

const isAboutCalls = (diagnostic: TurnDiagnostic): diagnostic is FitDiagnostic =>
  !Object.hasOwn(TEXT_WARNINGS, diagnostic.code);

/**
 * The tool calls that a model wrote into its text, in order, and none for a plain answer. If one is cut off or cannot
 * be read, all are refused. These are the calls of `readTurn`, without their ids.
 *
 * @example
 * extractToolCalls('<tool_call>{"name": "now", "arguments": {}}</tool_call>'); // { ok: true, value: [{ name: "now", arguments: {} }], … }
 */
export function extractToolCalls<T extends Tools | undefined = undefined>(
  reply: string,
  { strict, ...options }: ToolCallOptions<T> = {},
): Result<ToolCall<T>[], FitCode> {
  const turn = readTurn<Tools | undefined>(reply, options);
  const diagnostics = turn.diagnostics.filter(isAboutCalls);
  const refused = refusedByStrict(diagnostics, strict);
  if (refused || !turn.ok) return fail(refused ?? diagnostics);
  return ok(
    turn.value.calls.map(({ name, arguments: given }) => ({ name, arguments: given }) as ToolCall<T>),
    diagnostics,
  );
}
