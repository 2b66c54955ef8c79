// One attempt, as a cell of the matrix shows it when opened.
import type { MatrixDetail } from "@kit/report";
import { isCaseLog } from "../case-log.js";
import { rowsOf } from "../log-rows.js";
import type { Log } from "../schema.js";
import type { SecretOptions, Secrets } from "../secrets/secrets.js";

export interface ValueOptions extends SecretOptions {
  /** Shows what was expected and got, and the raw replies. Secrets stay hidden without `showSecrets`. */
  readonly values?: boolean;
}

const ORDER = ["wrong", "missing", "unexpected", "pending", "correct"];
/** Kit's own reasons hold a value only in quotes or as a number. Another error may hold anything. */
const KIT_CODE = /^(?:schema|not-an-answer|no-json|truncated|no-text)$/;
const QUOTED_VALUE = /"(?:[^"\\]|\\.)*"|\d+/g;
const LONGEST_TEXT = 10_000;

export function detailColumns({ values }: ValueOptions): string[] {
  return values ? ["Field", "Status", "Expected", "Got"] : ["Field", "Status"];
}

export function detailOf(log: Log, secrets: Secrets, options: ValueOptions): MatrixDetail {
  const rows = rowsOf(log, secrets)
    .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))
    .map(({ field, status, expected = null, value }) => ({
      cells: options.values ? [field, status, clipped(expected), clipped(value)] : [field, status],
      ...(status !== "correct" && { tone: status === "pending" ? ("unsure" as const) : ("bad" as const) }),
    }));
  const title = `Run ${log.iteration}${log.error ? ` failed (${log.error_type})` : ""}`;
  if (!options.values) return { title, rows };
  const { hide, isReplyUnsafe } = secrets.of(log);
  if (isReplyUnsafe()) {
    const reason =
      log.error && isCaseLog(log) && KIT_CODE.test(String(log.error_type))
        ? `${hide(log.error).replace(QUOTED_VALUE, "…")}\n`
        : "";
    return { title, rows, note: `${reason}The reply is not shown, as it may hold a secret. It is in the log.` };
  }
  const notes = [log.error ?? [], (isCaseLog(log) && log.notes) || []].flat();
  return {
    title,
    rows,
    ...(notes.length > 0 && { note: clipped(hide(notes.join("\n"))) as string }),
    ...(log.ai_response && { text: clipped(hide(log.ai_response)) as string }),
  };
}

function clipped(text: string | null): string | null {
  if (text === null || text.length <= LONGEST_TEXT) return text;
  return `${text.slice(0, LONGEST_TEXT).toWellFormed()}… (${text.length - LONGEST_TEXT} more characters are in the log)`;
}
