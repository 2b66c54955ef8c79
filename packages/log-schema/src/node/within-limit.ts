// A run stores no log that the readers refuse, or a summary of its folder would differ from its own.
import { ok, type Result } from "@kit/core";
import type { CaseLog } from "../case-log.js";
import { type LogCode, refuse } from "../codes.js";
import type { Rules } from "../fields/field-rules.js";
import { regrade } from "../grade/grade-case.js";
import { MAX_LENGTH } from "../limits.js";
import { formatLog } from "../parse-log.js";

const KEPT_OF_LONG_TEXT = 100_000;
const OVER_THE_LIMIT = `over the limit of ${MAX_LENGTH} bytes`;

/** The log with its text. If that is too long, its raw reply is clipped, and if it still is, the attempt has failed. */
export function withinLimit(log: CaseLog, rules: Rules | undefined): Result<{ log: CaseLog; text: string }, LogCode> {
  for (const form of smallerForms(log, rules)) {
    const text = formatLog(form);
    if (Buffer.byteLength(text) <= MAX_LENGTH) return ok({ log: form, text });
  }
  return refuse("too-large", `With its right answer, the log of this case is ${OVER_THE_LIMIT}.`);
}

function* smallerForms(log: CaseLog, rules: Rules | undefined): Generator<CaseLog> {
  yield log;
  const clipped = { ...log, ai_response: log.ai_response && clip(log.ai_response) };
  yield clipped;
  const failed = regrade(
    {
      ...clipped,
      request_content: log.request_content && clip(log.request_content),
      extracted: null,
      notes: undefined,
      error: log.error ? clip(log.error) : `With this extraction, the log would be ${OVER_THE_LIMIT}.`,
      error_type: log.error_type ?? "too-large",
    },
    rules,
  );
  if (failed.ok) yield failed.value;
}

function clip(text: string): string {
  if (text.length <= KEPT_OF_LONG_TEXT) return text;
  return `${text.slice(0, KEPT_OF_LONG_TEXT).toWellFormed()}… (${text.length - KEPT_OF_LONG_TEXT} more characters did not fit in the log)`;
}
