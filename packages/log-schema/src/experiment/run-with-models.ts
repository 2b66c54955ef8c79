// An experiment file, run against its servers.

import { relative, sep } from "node:path";
import { ok, type Result } from "@kit/core";
import { counted } from "@tooling/text";
import type { CaseLog } from "../case-log.js";
import type { LogCode } from "../codes.js";
import { runExperiment } from "../node/run-experiment.js";
import type { RunOptions } from "../node/run-options.js";
import type { Secrets } from "../secrets/secrets.js";
import { extractWith, type Hide } from "./ask.js";
import type { Caller } from "./caller.js";
import type { Document } from "./cases/document.js";
import { judgeWith } from "./judge.js";
import type { Experiment } from "./read-experiment.js";
import type { ModelVariant } from "./read-variant.js";

type Options = RunOptions<Document, ModelVariant>;

export async function runWithModels(
  experiment: Experiment,
  caller: Caller,
  secrets: Secrets,
  given: Pick<Options, "folder" | "concurrency" | "stopEarly" | "onProgress" | "onWait">,
): Promise<Result<CaseLog[], LogCode>> {
  const { folder } = given;
  const hide: Hide = (text, { expected }) => secrets.hideAbout(expected, experiment.secret ?? [], text);
  const judge = experiment.judge && judgeWith(experiment.judge, caller, folder, hide);
  const options: Options = {
    ...experiment,
    ...given,
    extract: extractWith(caller, folder, hide),
    signal: caller.stop.signal,
    // A failed attempt whose reply is kept costs nothing to make again.
    retryFailed: true,
    async amend(log, testCase) {
      const { input } = testCase;
      const document =
        typeof input === "string"
          ? undefined
          : { file: relative(folder, input.path).replaceAll(sep, "/"), sha256: input.sha256 };
      return { ...((await judge?.(log, testCase)) ?? log), document };
    },
  };
  const logs = await runExperiment(options);
  const unclear = logs.ok
    ? logs.value.flatMap((log) => log.expected_fields).filter((field) => field.judge && field.status === "pending")
        .length
    : 0;
  if (!logs.ok || unclear === 0) return logs;
  const message = `The judge gave no clear verdict on ${counted(unclear, "field")}. It was asked for {"verdict": "correct"} or {"verdict": "wrong"}, and its replies are kept in ${folder}. Take another judge, or settle them with kit-log pending.`;
  return ok(logs.value, [...logs.diagnostics, { code: "judge-failed", severity: "warning", message }]);
}
