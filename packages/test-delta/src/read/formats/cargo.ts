// What `cargo test` prints. The names of its test programs are on stderr, and their results on stdout, so it takes both.
import type { Outcome, TestCase, TestRun } from "../../test-run.js";
import { readFailure } from "../../trace/read-failure.js";
import { textOf } from "../fields.js";
import type { Format, Report } from "../format.js";
import { disagreement, totalsOf } from "../totals.js";

export const cargo: Format = { name: "cargo", detect: ({ text }) => !/^[{<]/.test(text) && START.test(text), read };

const START = /^running \d+ tests?\r?$/m;
/** `Running tests/cart.rs (target/debug/deps/cart-1a2b)`, or `Doc-tests shop`. */
const PROGRAM = /^ +(?:Running .*[/\\]([\w-]+)-[\da-f]{16}(?:\.exe)?[)`]?|(Doc-tests) (\S+))/;
const TEST = /^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (.*)$/;
const OUTCOME = /^(ok|FAILED|ignored)(?:$|,| <)/;
const OUTPUT_OF = /^---- (.+) stdout ----$/;
const RESULT = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/;
/** It moves with each line that is added above the test. */
const LINE_OF_DOCTEST = / \(line (\d+)\)$/;
const LONGEST_PANIC = 4000;
const OUTCOMES: Readonly<Record<string, Outcome>> = { ok: "passed", FAILED: "failed", ignored: "skipped" };

interface Program {
  readonly name: string;
  readonly outcomes: Map<string, Outcome>;
  readonly outputs: Map<string, string>;
  /** What it printed outside the output of a test. */
  printed: string;
  result?: readonly [passed: number, failed: number, ignored: number];
}

function read({ text }: Report, root: string): TestRun {
  const programs = programsIn(textOf(text));
  const each = programs.map((program) => ({ program, tests: testsOf(program, root) }));
  const gaps = each.flatMap(({ program: { result, name }, tests }) =>
    result
      ? disagreement({ tests: result[0] + result[1] + result[2], failing: result[1] }, totalsOf(tests))
      : [`The tests of ${name || "a program"} ended before their result.`],
  );
  return { tests: each.flatMap(({ tests }) => tests), gaps: [...new Set(gaps)] };
}

function programsIn(text: string): Program[] {
  const programs: Program[] = [];
  let name = "";
  let program: Program | undefined;
  /** The test whose outcome is still to come, and the one whose output is being read. */
  let running: string | undefined;
  let printing: string | undefined;
  for (const line of text.split(/\r?\n/)) {
    const [, binary, doctests, crate] = (printing === undefined && PROGRAM.exec(line)) || [];
    if (binary ?? doctests) [name, program] = [binary ?? (crate as string), undefined];
    else if (!program && START.test(line)) {
      program = { name, outcomes: new Map(), outputs: new Map(), printed: "" };
      programs.push(program);
    } else if (program) {
      const result = RESULT.exec(line);
      const [, test, rest = line] = (printing === undefined && TEST.exec(line)) || [];
      running = test ?? running;
      const outcome = OUTCOMES[OUTCOME.exec(rest)?.[1] ?? ""];
      const outputOf = OUTPUT_OF.exec(line)?.[1];
      if (result) {
        program.result = [Number(result[1]), Number(result[2]), Number(result[3])];
        program = running = printing = undefined;
      } else if (outputOf !== undefined || /^(?:failures|successes):$/.test(line)) printing = outputOf;
      else if (printing !== undefined) program.outputs.set(printing, `${program.outputs.get(printing) ?? ""}${line}\n`);
      else if (running !== undefined && outcome) {
        program.outcomes.set(running, outcome);
        running = undefined;
      } else program.printed += `${line}\n`;
    }
  }
  return programs;
}

function testsOf({ name: module, outcomes, outputs, printed, result }: Program, root: string): TestCase[] {
  // `--quiet` prints a dot for each test.
  const isQuiet = outcomes.size === 0 && result !== undefined;
  const named = isQuiet ? [...outputs.keys()].map((name) => [name, "failed"] as const) : [...outcomes];
  const lineOf = (name: string): number => Number(LINE_OF_DOCTEST.exec(name)?.[1] ?? 0);
  const idOf = (name: string): string => [module, name.replace(LINE_OF_DOCTEST, "")].filter(Boolean).join("::");
  const tests = named
    .toSorted(([a], [b]) => lineOf(a) - lineOf(b))
    .map(([name, outcome]): TestCase => {
      if (outcome !== "failed") return { id: idOf(name), outcome };
      const panicAt = outputs.has(name) ? -1 : printed.indexOf(`thread '${name}'`);
      const trace = outputs.get(name) ?? (panicAt < 0 ? "" : printed.slice(panicAt, panicAt + LONGEST_PANIC));
      return { id: idOf(name), outcome, module, titles: [name], failure: readFailure(trace.trim(), "", "", root) };
    });
  const unnamed = (outcome: Outcome, count = 0): TestCase[] =>
    Array.from({ length: isQuiet ? Math.min(count, printed.length) : 0 }, () => ({ id: idOf("(no name)"), outcome }));
  return [...tests, ...unnamed("passed", result?.[0]), ...unnamed("skipped", result?.[2])];
}
