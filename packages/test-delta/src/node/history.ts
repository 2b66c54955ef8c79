import { mkdir, readFile, rename } from "node:fs/promises";
import { dirname } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import { unwritable } from "@tooling/command";
import { type Lock, lockFolder, replaceFile } from "@tooling/command/write";
import type { TestRun } from "../test-run.js";
import { type History, historyOf, withRun } from "./history-entries.js";

export interface HistoryOptions {
  /** Default `.kit/test-history.json.gz`. */
  readonly file?: string;
  /** Past it, the tests that ran longest ago are forgotten. Default 10 MB. */
  readonly maxBytes?: number;
  /** Any name for the code that was tested, such as its commit. A test that flips while it stays the same is flaky. */
  readonly revision?: string;
}

export const HISTORY_FILE = ".kit/test-history.json.gz";
const LONGEST_WAIT_MS = 60_000;

/**
 * Adds a run to the history, and gives what was known before it, to pass to `summarizeRun`. `previous` has the
 * last outcome of each test, so a run of a subset erases nothing.
 */
export async function recordRun(
  run: TestRun,
  { file = HISTORY_FILE, maxBytes = 10_000_000, revision }: HistoryOptions = {},
): Promise<Result<{ previous?: TestRun; flipping: string[] }>> {
  let lock: Lock | undefined;
  try {
    await mkdir(dirname(file), { recursive: true });
    lock = await lockFolder(dirname(file), "history", { signal: AbortSignal.timeout(LONGEST_WAIT_MS) });
    const history = await readHistory(file);
    if (!history.ok) return history;
    const { history: updated, previous, flipping } = withRun(history.value, run, revision);
    let { tests } = updated;
    const pack = (): Buffer => gzipSync(JSON.stringify({ format: "kit-test-history", version: 1, ...updated, tests }));
    let bytes = pack();
    while (bytes.length > maxBytes && tests.length > 0) {
      tests = tests
        .sort((a, b) => b[2] - a[2] || b[3].length - a[3].length)
        .slice(0, (0.95 * tests.length * maxBytes) / bytes.length);
      bytes = pack();
    }
    if (lock.isLost()) throw new Error("another writer took its lock");
    await replaceFile(file, bytes);
    const message = `Forgot the ${updated.tests.length - tests.length} tests that ran longest ago, to stay within ${maxBytes} bytes (option maxBytes).`;
    const trimmed: Diagnostic[] =
      tests.length < updated.tests.length ? [{ code: "history-trimmed", severity: "warning", message, file }] : [];
    return ok({ ...(updated.runs > 1 && { previous }), flipping }, [...history.diagnostics, ...trimmed]);
  } catch (error) {
    return fail(unwritable("update the history", file, error));
  } finally {
    await lock?.release();
  }
}

async function readHistory(file: string): Promise<Result<History>> {
  const empty: History = { runs: 0, tests: [] };
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? undefined : Promise.reject(error),
  );
  if (!bytes) return ok(empty);
  try {
    const stored: { version?: number } = JSON.parse(gunzipSync(bytes, { maxOutputLength: 2 ** 28 }).toString());
    if ((stored.version ?? 0) <= 1) return ok(historyOf(stored));
    return fail({
      code: "newer-version",
      severity: "error",
      message: `This history has format version ${stored.version}, and this Kit reads 1. Update @kit/test-delta.`,
      file,
    });
  } catch {
    const aside = `${file}.damaged-${Date.now()}`;
    await rename(file, aside);
    return ok(empty, [
      {
        code: "history-damaged",
        severity: "warning",
        message: `The history could not be read, and starts anew. The old file is ${aside}.`,
        file,
      },
    ]);
  }
}
