import type { Result } from "@kit/core";
import { checkText, limitsOf } from "../options.js";
import type { TurnCode } from "./codes.js";
import type { Turn } from "./events.js";
import type { Tools } from "./toolbox.js";
import { type TurnOptions, TurnReading } from "./turn-reading.js";

/**
 * The text, the reasoning and the tool calls of a model's reply. If one call is cut off or cannot be read, the turn is
 * refused.
 *
 * @example
 * readTurn('<think>Easy.</think>One moment.<tool_call>{"name": "now", "arguments": {}}</tool_call>').value;
 * // { text: "One moment.", reasoning: "Easy.", calls: [{ name: "now", arguments: {} }] }
 */
export function readTurn<T extends Tools | undefined = undefined>(
  reply: string,
  options: TurnOptions<T> = {},
): Result<Turn<T>, TurnCode> {
  const reading = new TurnReading(options);
  const refusal = checkText(reply, limitsOf(options));
  if (refusal) return refusal;
  reading.add(reply, true);
  return reading.result() as Result<Turn<T>, TurnCode>;
}
