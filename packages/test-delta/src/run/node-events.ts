// What the listener for node:test writes, as a run.

import { END_OF_EVENTS, type NodeEvent } from "../listen/node-test.js";
import { printedPath } from "../paths.js";
import { withDistinctIds } from "../read/distinct-ids.js";
import { textOf } from "../read/fields.js";
import type { TestCase, TestRun } from "../test-run.js";
import { readFailure } from "../trace/read-failure.js";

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
