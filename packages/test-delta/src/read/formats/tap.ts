// TAP, as node:test, node-tap, tape, Mocha, Vitest and bats write it.
import { printedPath } from "../../paths.js";
import { type Failure, isFailing, type TestCase, type TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { textOf } from "../fields.js";
import type { Format, Report } from "../format.js";
import { MOCHA_HOOK } from "../hooks.js";
import { type Point, readTap } from "../tap-points.js";
import { entriesOf } from "../tap-yaml.js";
import { disagreement, totalsOf } from "../totals.js";

export const tap: Format = { name: "tap", detect: ({ text }) => !/^[{<]/.test(text) && MARK.test(text), read };

const MARK = /^(?:TAP version \d|1\.\.\d+(?:\s|$)|(?:not )?ok \d+(?:\s|$))/m;
const CANCELLED = "cancelledByParent";

function read({ text }: Report, root: string): TestRun {
  const { points, comments, gaps } = readTap(textOf(text));
  const count = (name: string): number =>
    Number(comments.findLast((line) => line.startsWith(`${name} `))?.slice(name.length)) || 0;
  // tape has no subtests: a comment names each test, and its assertions are the points.
  const isTape = /^TAP version/m.test(text) && count("tests") > 0 && !text.includes("# Subtest");
  let heading: string[] = [];
  const tests = points.flatMap((point) => {
    if (isTape && point.comments.length > 0) heading = point.comments.slice(-1);
    return testsOf(point, heading, root);
  });
  return {
    tests,
    gaps: [...gaps, ...disagreement({ failing: Math.min(1, count("fail") + count("cancelled")) }, totalsOf(tests))],
  };
}

function testsOf(point: Point, suites: readonly string[], root: string): TestCase[] {
  const { ok, directive, children } = point;
  const fields = ok === false ? fieldsOf(point) : new Map<string, string>();
  // node:test names a file that failed as a whole by its path.
  const isFile = fields.has("exitCode");
  const titles = [...suites, isFile ? printedPath(root, point.name) : point.name].filter(Boolean);
  const id = titles.join(" > ") || "(no name)";
  const inner = children.flatMap((child) => testsOf(child, titles, root));
  if (directive === "todo" && children.length > 0)
    return inner.map((test) => (isFailing(test) ? { id: test.id, outcome: "skipped" } : test));
  if (ok === undefined || (children.length > 0 && ok)) return inner;
  if (ok || directive) return [...inner, { id, outcome: ok && directive !== "skip" ? "passed" : "skipped" }];

  const hasOwnFault = fields.has("failureType") && fields.get("failureType") !== "subtestsFailed";
  if (inner.some(isFailing) && !hasOwnFault) return inner;
  const outside = children.length > 0 || isFile || MOCHA_HOOK.test(point.name);
  const module = printedPath(root, fields.get("location")?.replace(/(?::\d+){2}$/, "") ?? "") || titles[0];
  const failure = isFile ? readFailure(point.comments.join("\n"), "", "", root) : failureOf(point, fields, root);
  const follow = (test: TestCase): TestCase => (test.failure?.type === CANCELLED ? { ...test, follows: id } : test);
  return [
    ...inner.map(follow),
    { id, outcome: outside ? "error" : "failed", module, titles, failure, ...(outside && { outside }) },
  ];
}

function failureOf({ detail }: Point, fields: ReadonlyMap<string, string>, root: string): Failure {
  const first = (...keys: string[]): string | undefined =>
    keys.map((key) => fields.get(key)).find((value) => value !== undefined);
  if (fields.size === 0)
    return readFailure(detail.map((line) => line.replace(/^(?: {2}|# ?)/, "")).join("\n"), "", "", root);
  // Vitest has the name and the message under `error`.
  const nested = entriesOf((fields.get("error") ?? "").split("\n"));
  const message = nested.get("message") ?? first("error", "message") ?? "";
  const type =
    fields.get("failureType") === CANCELLED ? CANCELLED : (nested.get("name") ?? first("name", "type") ?? "");
  // node:test and node-tap leave the word `at` out of a stack.
  const stack = (first("stack", "at") ?? "").replace(/^(?![ \t]|\w*Error\b)(?=.)/gm, "    at ");
  const trace = [message || first("operator"), fields.get("diff"), stack].filter(Boolean).join("\n");
  const [expected, actual] = [first("expected", "wanted"), first("actual", "found")];
  const isComparison = expected !== undefined && actual !== undefined;
  const failure = readFailure(trace, message, type || (isComparison ? "AssertionError" : ""), root);
  return isComparison ? { ...failure, expected, actual } : failure;
}

function fieldsOf({ detail }: Point): Map<string, string> {
  return detail[0]?.trim() === "---" ? entriesOf(detail.slice(1)) : new Map();
}
