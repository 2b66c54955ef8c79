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

/** What only a command knows of a log. */
export interface LogFiles {
  nameOf(log: Log): string | undefined;
  /** The address of its document's image. */
  imageOf(log: Log): string | undefined;
}

const ORDER = ["wrong", "missing", "unexpected", "pending", "correct"];
const LONGEST_TEXT = 10_000;

export function detailColumns({ values }: ValueOptions): string[] {
  return values ? ["Field", "Status", "Expected", "Got"] : ["Field", "Status"];
}

export function detailOf(log: Log, secrets: Secrets, options: ValueOptions, files?: LogFiles): MatrixDetail {
  const rows = rowsOf(log, secrets)
    .sort((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status))
    .map(({ field, status, expected = null, value }) => ({
      cells: options.values ? [field, status, clipped(expected), clipped(value)] : [field, status],
      ...(status !== "correct" && { tone: status === "pending" ? ("unsure" as const) : ("bad" as const) }),
    }));
  const title = `Run ${log.iteration}${log.error ? ` failed (${log.error_type})` : ""}`;
  if (!options.values) return { title, rows };
  const notes = [log.error ?? [], (isCaseLog(log) && log.notes) || []].flat();
  const { reply, reasons } = secrets.of(log).hideInReply(notes.join("\n"));
  const withheld = `The reply is not shown, as a secret in it cannot be masked. It is in ${files?.nameOf(log) ?? "this run's log"}.`;
  // The error of a log of format 2.0 is another program's, and may hold anything.
  const note = reply === undefined ? [isCaseLog(log) && reasons, withheld].filter(Boolean).join("\n") : reasons;
  return {
    title,
    rows,
    ...(note && { note: clipped(note) as string }),
    ...(reply && { text: clipped(reply) as string }),
  };
}

export function clipped(text: string | null): string | null {
  if (text === null || text.length <= LONGEST_TEXT) return text;
  return `${text.slice(0, LONGEST_TEXT).toWellFormed()}… (${text.length - LONGEST_TEXT} more characters are in the log)`;
}
