import { dirname, resolve } from "node:path";
import { parseOptions, print, printDiagnostics, protectInputs, UsageError } from "@tooling/command";
import { viewLog } from "../model/harness/log.js";
import { readLastRun, replayRun } from "../model/harness/replay-log.js";
import { sourcesIn } from "./folder.js";
import { OUTPUT_OPTIONS, prepareOutput } from "./output.js";
import { pathInRepository } from "./repository.js";

export async function replay(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...OUTPUT_OPTIONS, view: { type: "boolean" } }, 2);
  const [log, folder] = positionals;
  if (log === undefined) throw new UsageError("Give the log to replay.");
  protectInputs([log], values.out);
  const finish = prepareOutput(values);
  if (values.view) {
    const view = await viewLog(log);
    printDiagnostics(view.diagnostics);
    if (view.ok) await print(view.value);
    return Number(!view.ok);
  }
  const read = await readLastRun(log);
  printDiagnostics(read.diagnostics);
  if (!read.ok) return 1;
  const { run } = read.value;
  if (folder === undefined && run.root === undefined)
    throw new UsageError("This log does not name its source folder. Give it after the log.");
  const root = folder ?? resolve(dirname(log), run.root ?? "");
  const analysis = await replayRun(read.value, sourcesIn(root));
  const logged = folder === undefined ? run.source_folder : undefined;
  return finish({ ...analysis, source_folder: logged ?? pathInRepository(root) });
}
