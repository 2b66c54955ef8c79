import { existsSync, statSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fail, ok, type Result } from "@kit/core";
import { unwritable } from "@tooling/command";
import { writeNew } from "@tooling/command/write";
import { isCaseLog } from "../case-log.js";
import { type LogCode, refuse } from "../codes.js";
import { MAX_LENGTH } from "../limits.js";
import { formatLogName, nameOf, parseLogName } from "../log-name.js";
import { formatLog, parseLog } from "../parse-log.js";
import type { Log } from "../schema.js";
import { type Suite, type SuiteOption, suiteOf } from "../suite.js";
import { caseLogName } from "./case-log-name.js";

/** The highest run number of each series, which is a log's name up to that number. */
type LastRuns = Map<string, number>;

/** The calls that are under way for one folder. They take turns and share one listing of it, so none collide. */
interface Queue {
  readonly lastRuns: Promise<LastRuns>;
  last: Promise<unknown>;
}

const SERIES_AND_RUN = /^(.*_run)(\d{1,15})/;
const TOO_LARGE_TO_READ = `The log is over the limit of ${MAX_LENGTH} bytes. Commands refuse it, and readLogs needs maxLength.`;
const queues = new Map<string, Queue>();

/** Writes a log under the next free run number, which becomes its `iteration`, and gives the path. It never overwrites. */
export async function writeLog(
  folder: string,
  log: Log,
  { suite }: SuiteOption = {},
): Promise<Result<string, LogCode>> {
  const checked = parseLog(log, { suite });
  if (!checked.ok) return checked;
  const namer = namerOf(checked.value, suiteOf({ suite }));
  if (!namer.ok) return namer;
  try {
    const path = await inTurn(resolve(folder), (lastRuns) =>
      writeNextRun(folder, namer.value, checked.value, lastRuns),
    );
    const tooLarge = { code: "too-large", severity: "warning", message: TOO_LARGE_TO_READ, file: path } as const;
    return ok(path, [...checked.diagnostics, ...(statSync(path).size > MAX_LENGTH ? [tooLarge] : [])]);
  } catch (error) {
    return fail(unwritable("write the log", folder, error));
  }
}

/** For a run, the log's file name, and the other name under which that run may be taken. */
type Namer = (run: number) => [own: string, other?: string];

function namerOf(log: Log, suite: Suite): Result<Namer, LogCode> {
  if (isCaseLog(log)) return ok<Namer>((run) => [caseLogName(log.case, log.algo, run)]);
  const name = nameOf(log, suite);
  const proper = formatLogName(name);
  const named = parseLogName(proper, { suite });
  if (!named.ok) return named;
  if (formatLogName(named.value) !== proper)
    return refuse("bad-name", "The algo must be in lower case, with no slash.", ["experiment_pattern"]);
  return ok<Namer>((run) => [formatLogName({ ...name, run }), formatLogName({ ...name, run, error: !name.error })]);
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
async function writeNextRun(folder: string, namer: Namer, log: Log, lastRuns: LastRuns): Promise<string> {
  const [, series = ""] = SERIES_AND_RUN.exec(namer(1)[0]) ?? [];
  for (let run = (lastRuns.get(series) ?? 0) + 1; ; run++) {
    const [own, other] = namer(run);
    const path = join(folder, own);
    if (existsSync(path) || !(await writeNew(path, formatLog({ ...log, iteration: run })))) continue;
    lastRuns.set(series, run);
    // An error log and a success have different names, and may have taken one number at the same time.
    if (!other || !existsSync(join(folder, other))) return path;
    await rm(path);
  }
}
