import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fail, ok, type Result } from "@kit/core";
import { unwritable } from "@tooling/command";
import { writeNew } from "@tooling/command/write";
import type { LogCode } from "../codes.js";
import { formatLogName, type LogName, nameOf, parseLogName } from "../log-name.js";
import { formatLog, parseLog } from "../parse-log.js";
import type { Log } from "../schema.js";
import { AITESTAPP_SUITE, type SuiteOption } from "../suite.js";

/** The highest run number of each series, which is a log's name up to that number. */
type LastRuns = Map<string, number>;

/** The calls that are under way for one folder. They take turns and share one listing of it, so none collide. */
interface Queue {
  readonly lastRuns: Promise<LastRuns>;
  last: Promise<unknown>;
}

const SERIES_AND_RUN = /^(.*_run)(\d{1,15})/;
const queues = new Map<string, Queue>();

/** Writes a log under the next free run number, which becomes its `iteration`, and gives the path. It never overwrites. */
export async function writeLog(
  folder: string,
  log: Log,
  { suite = AITESTAPP_SUITE }: SuiteOption = {},
): Promise<Result<string, LogCode>> {
  const checked = parseLog(log, { suite });
  if (!checked.ok) return checked;
  const name = nameOf(checked.value, suite);
  const proper = formatLogName(name);
  const named = parseLogName(proper, { suite });
  if (!named.ok) return named;
  if (formatLogName(named.value) !== proper)
    return fail({
      code: "bad-name",
      severity: "error",
      message: "The algo must be in lower case, with no slash.",
      path: ["experiment_pattern"],
    });
  try {
    const path = await inTurn(resolve(folder), (lastRuns) => writeNextRun(folder, name, checked.value, lastRuns));
    return ok(path, checked.diagnostics);
  } catch (error) {
    return fail(unwritable("write the log", folder, error));
  }
}

function inTurn(folder: string, write: (lastRuns: LastRuns) => Promise<string>): Promise<string> {
  const queue = queues.get(folder) ?? { lastRuns: listRuns(folder), last: Promise.resolve() };
  const turn = queue.last.then(async () => {
    try {
      return await write(await queue.lastRuns);
    } finally {
      if (queue.last === ended) queues.delete(folder);
    }
  });
  const ended: Promise<unknown> = Promise.allSettled([turn]);
  queue.last = ended;
  queues.set(folder, queue);
  return turn;
}

async function listRuns(folder: string): Promise<LastRuns> {
  await mkdir(folder, { recursive: true });
  const lastRuns: LastRuns = new Map();
  for (const file of await readdir(folder)) {
    const [, series, run] = SERIES_AND_RUN.exec(file) ?? [];
    if (series) lastRuns.set(series, Math.max(lastRuns.get(series) ?? 0, Number(run)));
  }
  return lastRuns;
}

/** Another process may take a number first, and then the next is tried. */
async function writeNextRun(folder: string, name: LogName, log: Log, lastRuns: LastRuns): Promise<string> {
  const [, series = ""] = SERIES_AND_RUN.exec(formatLogName(name)) ?? [];
  for (let run = (lastRuns.get(series) ?? 0) + 1; ; run++) {
    const path = join(folder, formatLogName({ ...name, run }));
    if (existsSync(path) || !(await writeNew(path, formatLog({ ...log, iteration: run })))) continue;
    lastRuns.set(series, run);
    // An error log and a success have different names, and may have taken one number at the same time.
    if (!existsSync(join(folder, formatLogName({ ...name, run, error: !name.error })))) return path;
    await rm(path);
  }
}
