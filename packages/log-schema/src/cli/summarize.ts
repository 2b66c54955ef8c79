import { renderReport } from "@kit/report";
import { parseOptions, print, UsageError } from "@tooling/command";
import { formatOf, writeOutput } from "@tooling/command/write";
import { reportOn } from "../report/experiment-report.js";
import type { Log } from "../schema.js";
import { Secrets } from "../secrets/secrets.js";
import { dimensionNamed, UnknownDimension } from "../stats/dimensions.js";
import { summarizeLogs } from "../stats/summarize.js";
import { openBatch, SHARED } from "./batch.js";
import { createLogFiles } from "./log-files.js";
import { flag, metricOf, printJson, REPORT_FORMATS, text, withSkipped } from "./shared.js";

export async function summarize(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, {
    ...SHARED,
    by: text,
    out: text,
    metric: text,
    values: flag,
    "show-secrets": flag,
  });
  const by = [...new Set((values.by ?? "algo").split(",").map(dimensionNamed))];
  const metric = metricOf(values.metric);
  const format = values.out === undefined ? "md" : formatOf(values.out, REPORT_FORMATS);
  if (values.json && values.out !== undefined) throw new UsageError("--json and --out do not go together.");
  const batch = await openBatch(positionals, values.suite, values.out);
  try {
    if (values.json) {
      const summary = summarizeLogs(batch.logs(), { by, suite: batch.suite, showSecrets: values["show-secrets"] });
      await printJson({ ...summary, skipped: batch.counts.skipped });
      return batch.finish();
    }
    const options = { by, metric, values: values.values, showSecrets: values["show-secrets"], suite: batch.suite };
    const files = createLogFiles(values.out);
    function* logs(): Generator<Log> {
      for (const { file, log } of batch.entries()) {
        if (options.values) files.add(log, file);
        yield log;
      }
    }
    const summed = reportOn(logs(), new Secrets(options), options, files);
    if (batch.counts.read === 0 && values.out !== undefined) {
      console.error(`There is no log to sum up, so ${values.out} is not written.`);
      return batch.finish();
    }
    const report = withSkipped(summed, batch.skipped, batch.counts.skipped);
    const written = values.out === undefined || (await writeOutput(values.out, renderReport(report, format)));
    await print(values.out === undefined ? renderReport(report, format) : `${report.verdict?.text}\n`);
    return Math.max(batch.finish(), Number(!written));
  } catch (error) {
    throw error instanceof UnknownDimension ? new UsageError(`--${error.message}`) : error;
  }
}
