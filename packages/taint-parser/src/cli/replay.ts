import { dirname, resolve } from "node:path";
import { parseOptions, print, printDiagnostics, protectInputs, UsageError } from "@tooling/command";
import { viewLog } from "../harness/log.js";
import { replayWith } from "../harness/replay-log.js";
import { sourcesIn } from "./folder.js";
import { OUTPUT_OPTIONS, prepareOutput } from "./output.js";

export async function replay(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...OUTPUT_OPTIONS, view: { type: "boolean" } }, 2);
  const [log, folder] = positionals;
  if (log === undefined) throw new UsageError("Give the log to replay.");
  protectInputs([log], values.out);
  const finish = prepareOutput(values);
  const result = await (values.view
    ? viewLog(log)
    : replayWith(log, ({ root }) => {
        if (folder === undefined && root === undefined)
          throw new UsageError("This log does not name its source folder. Give it after the log.");
        return sourcesIn(folder ?? resolve(dirname(log), root ?? ""));
      }));
  printDiagnostics(result.diagnostics);
  if (!result.ok) return 1;
  if (typeof result.value !== "string") return finish(result.value);
  await print(result.value);
  return 0;
}
