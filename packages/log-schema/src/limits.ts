import { isDeeperThan, type Result } from "@kit/core";
import { type LogCode, refuse } from "./codes.js";

/** Of a log's text. */
export const MAX_LENGTH: number = 16 * 2 ** 20;
const MAX_DEPTH = 1000;

/** A refusal for a value that `JSON.stringify` might not survive. `what` starts its sentence. */
export function refuseTooDeep(what: string, value: unknown): Result<never, LogCode> | undefined {
  if (!isDeeperThan(value, MAX_DEPTH)) return undefined;
  return refuse("too-deep", `${what} is nested over the limit of ${MAX_DEPTH} levels, or holds itself.`);
}

/** Of a case's text, which its logs must have room for. */
export const MAX_INPUT_LENGTH: number = 4 * 2 ** 20;

/** Of a document. */
export const MAX_FIELDS = 100_000;
