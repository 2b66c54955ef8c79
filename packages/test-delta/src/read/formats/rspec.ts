// RSpec's `--format json`.
import { printedPath } from "../../paths.js";
import type { TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { countOf, fieldsOf, listOf, textOf } from "../fields.js";
import { BadReport, type Format, type Report } from "../format.js";
import { disagreement, totalsOf, unfinished } from "../totals.js";

export const rspec: Format = {
  name: "rspec",
  detect: ({ json }) => Array.isArray(json.examples) && "summary" in json,
  read,
};

const OUTSIDE = /^(?:An error occurred|While loading) (?:while loading |in an? )?(\S+?)(?:\.?\n| )/;
/** The class, and then the message on indented lines. */
const EXCEPTION = /^([A-Z][\w:]*):\n((?: {2}.*\n?)+)/m;

function read({ json: report }: Report, root: string): TestRun {
  let undecided = 0;
  const tests = listOf(report.examples).map((given, i): TestCase => {
    const { id: position, full_description: full, description, status, file_path: path, exception } = fieldsOf(given);
    if (typeof full !== "string") throw new BadReport("An example lacks its description.", { path: ["examples", i] });
    const module = printedPath(root, textOf(position).replace(/\[[\d:]+\]$/, "") || textOf(path));
    const id = `${module} > ${full}`;
    if (status !== "failed" && status !== "passed" && status !== "pending") undecided++;
    if (status !== "failed") return { id, outcome: status === "passed" ? status : "skipped" };
    const { class: type, message, backtrace } = fieldsOf(exception);
    const said = textOf(message).trim();
    const trace = [said, ...listOf(backtrace).map(textOf)].join("\n");
    const titles = [full.slice(0, full.length - textOf(description).length).trim(), textOf(description)].filter(
      Boolean,
    );
    return { id, outcome: "failed", module, titles, failure: readFailure(trace, said, textOf(type), root) };
  });
  const errors = listOf(report.messages).flatMap((message) => errorOutside(textOf(message).trim(), root));
  const summary = fieldsOf(report.summary);
  const failing = countOf(summary.failure_count) + countOf(summary.errors_outside_of_examples_count);
  const all = [...tests, ...errors];
  const gaps = disagreement({ tests: countOf(summary.example_count), failing }, totalsOf(all));
  return { tests: all, gaps: [...unfinished(undecided), ...gaps] };
}

/** A file that did not load, or a hook of the suite. */
function errorOutside(text: string, root: string): TestCase[] {
  const where = OUTSIDE.exec(text)?.[1];
  if (where === undefined) return [];
  const id = printedPath(root, where);
  const [, type = "", message = ""] = EXCEPTION.exec(text) ?? [];
  return [{ id, outcome: "error", module: id, failure: readFailure(text, message.trim(), type, root) }];
}
