// What `programs/node-reporter.ts` writes, as a run. The reporters of node:test itself leave out the files.
import { printedPath } from "../../paths.js";
import { withDistinctIds } from "../../read/distinct-ids.js";
import { textOf } from "../../read/fields.js";
import type { TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";

/** One line of the report: a test or suite that has ended. */
export interface NodeEvent {
  readonly file: string;
  /** Empty for the file as a whole. */
  readonly titles: readonly string[];
  readonly outcome: "passed" | "failed" | "skipped";
  /** It is a suite, or a test with subtests. */
  readonly isParent: boolean;
  readonly failureType?: string;
  readonly trace?: string;
  readonly expected?: string;
  readonly actual?: string;
}

/** The last line of a whole report. */
export const END_OF_EVENTS = '"end"';

export function readNodeEvents(text: string, root: string): TestRun {
  // The last piece is empty, or was cut off.
  const lines = text.split("\n").slice(0, -1);
  const isWhole = lines.at(-1) === END_OF_EVENTS;
  const tests = lines.filter((line) => line !== END_OF_EVENTS).flatMap((line) => testOf(JSON.parse(line), root));
  return { tests: withDistinctIds(tests).tests, gaps: isWhole ? [] : ["The report ends before the run does."] };
}

function testOf(event: NodeEvent, root: string): TestCase[] {
  const { file, outcome, isParent, failureType, trace, expected, actual } = event;
  const module = printedPath(root, file);
  const titles = event.titles.map(textOf);
  const id = [module, ...titles].join(" > ");
  const outside = isParent || titles.length === 0;
  if (outside && (outcome !== "failed" || failureType === "subtestsFailed")) return [];
  if (outcome !== "failed") return [{ id, outcome }];
  const failure = { ...readFailure(textOf(trace), "", "", root), expected, actual };
  const follows = failureType === "cancelledByParent" ? [module, ...titles.slice(0, -1)].join(" > ") : undefined;
  return [{ id, outcome: outside ? "error" : "failed", module, titles, failure, outside, follows }];
}
