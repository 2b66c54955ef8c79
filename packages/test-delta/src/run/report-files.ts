// Reports that a command writes into the project: those that `--report` names, or else Maven's and Gradle's.
import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { formatDiagnostics } from "@kit/core";
import { readText } from "@tooling/command";
import { globSync } from "tinyglobby";
import { MAX_LENGTH, readTestRun } from "../read/read-test-run.js";
import type { TestRun } from "../test-run.js";

const JVM_BUILDS = ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
const JVM_REPORTS = ["**/target/{surefire,failsafe}-reports/TEST-*.xml", "**/build/test-results/**/TEST-*.xml"];
/** A folder of reports also holds logs and summaries. */
const IN_FOLDER = "**/*.{xml,json,jsonl,tap,trx}";

/** Absolute. `report` is a file, a folder or a glob. */
export function reportFilesIn(cwd: string, report: string | undefined, startsJvm = false): string[] {
  const glob = (patterns: string | string[], from = cwd): string[] =>
    globSync(patterns, {
      cwd: from,
      absolute: true,
      dot: true,
      expandDirectories: false,
      ignore: ["**/node_modules", "**/.git"],
    }).sort();
  if (report === undefined)
    return startsJvm || JVM_BUILDS.some((file) => existsSync(join(cwd, file))) ? glob(JVM_REPORTS) : [];
  const found = statSync(resolve(cwd, report), { throwIfNoEntry: false });
  if (!found) return glob(report);
  return found.isDirectory() ? glob(IN_FOLDER, resolve(cwd, report)) : [resolve(cwd, report)];
}

/** Call it before the run. It gives a function for after, which reads the reports that the run has written. */
export function watchReports(cwd: string, report: string | undefined, startsJvm: boolean): () => Promise<TestRun[]> {
  const stampOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.ctimeMs;
  const before = new Map(reportFilesIn(cwd, report, startsJvm).map((file) => [file, stampOf(file)]));
  return async () => {
    const written = reportFilesIn(cwd, report, startsJvm).filter((file) => stampOf(file) !== before.get(file));
    const runs: TestRun[] = [];
    for (const file of written) {
      const text = await readText(file, MAX_LENGTH, true);
      const run = text.ok ? readTestRun(text.value, { root: cwd }) : text;
      const isOtherFile = written.length > 1 && run.diagnostics.some(({ code }) => code === "unknown-format");
      if (run.ok) runs.push(run.value);
      else if (!isOtherFile) runs.push({ tests: [], gaps: [formatDiagnostics(run.diagnostics)] });
    }
    return runs.length === 0 && report !== undefined ? [{ tests: [], gaps: ["The command wrote no report."] }] : runs;
  };
}
