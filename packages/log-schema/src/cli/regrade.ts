// `regrade`: new rules for the logs that are there, with no model.
import { isRecord } from "@kit/core";
import { parseOptions, print, printDiagnostics, UsageError } from "@tooling/command";
import { writeOutput } from "@tooling/command/write";
import { type CaseLog, isCaseLog } from "../case-log.js";
import { refuse } from "../codes.js";
import { readYaml } from "../experiment/read-yaml.js";
import { type Rules, readRules } from "../fields/field-rules.js";
import { regrade } from "../grade/grade-case.js";
import { formatLog } from "../parse-log.js";
import { openBatch, SHARED } from "./batch.js";
import { printJson, text } from "./shared.js";

export async function regradeLogs(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, rules: text });
  if (values.rules === undefined || positionals.length === 0 || positionals.includes("-"))
    throw new UsageError("Give the logs' folder, and --rules with a file of rules or of an experiment.");
  const yaml = await readYaml(values.rules);
  printDiagnostics(yaml.diagnostics);
  if (!yaml.ok) return 1;
  const { value, placed } = yaml.value;
  const outer = isRecord(value) && (isRecord(value.rules) || isRecord(value.variants)) ? ["rules"] : [];
  const rules = (outer.length > 0 ? ((value as { rules?: unknown }).rules ?? {}) : value) as Rules;
  const checked = readRules(rules);
  printDiagnostics(checked.diagnostics.map((each) => placed(each, outer)));
  if (!checked.ok) return 1;

  const batch = await openBatch(positionals, values.suite);
  const counts = { regraded: 0, changed: 0, failed: 0 };
  let verdictsDropped = 0;
  /** For each rule, how many logs have no use for it. */
  const unused = new Map<string, number>();
  for (const { file, log } of batch.entries()) {
    const graded = isCaseLog(log)
      ? regrade(log, rules)
      : refuse("cannot-regrade", "A log of format 2.0 does not hold the right answer.");
    for (const each of graded.diagnostics) {
      if (each.code === "unused-rule") unused.set(JSON.stringify(each), (unused.get(JSON.stringify(each)) ?? 0) + 1);
      else printDiagnostics([each], file);
    }
    const isChanged = graded.ok && formatLog(graded.value) !== formatLog(log);
    const isDone = graded.ok && (!isChanged || (await writeOutput(file, formatLog(graded.value))));
    counts[isDone ? "regraded" : "failed"]++;
    if (isDone && isChanged) counts.changed++;
    if (isDone && isCaseLog(log)) verdictsDropped += verdictsIn(log) - verdictsIn(graded.value);
  }
  printDiagnostics(
    [...unused].filter(([, logs]) => logs >= counts.regraded).map(([each]) => placed(JSON.parse(each), outer)),
  );
  if (verdictsDropped > 0)
    console.error(`Verdicts of a judge that are dropped, as these rules do not ask for them: ${verdictsDropped}.`);
  await (values.json ? printJson(counts) : print(`${counts.regraded} logs graded again, ${counts.changed} changed.\n`));
  return Math.max(batch.finish(), Number(counts.failed > 0));
}

function verdictsIn({ expected_fields: fields }: CaseLog): number {
  return fields.filter(({ for_judge, status }) => for_judge && status !== "pending").length;
}
