// What programs/kit_listener.py writes, as a run.
import { relative } from "node:path";
import { textOf } from "../read/fields.js";
import { isFailing, type Outcome, type TestCase, type TestRun } from "../test-run.js";
import { readFailure } from "../trace/read-failure.js";

interface PytestEvent {
  /** Its file is absolute. */
  readonly id: string;
  readonly outcome: Outcome;
  readonly flaky?: boolean;
  readonly message?: string;
  readonly trace?: string;
  readonly output?: string;
}

const INTERRUPTED_OR_BROKEN = [2, 3];

export function readPytestEvents(text: string, root: string): TestRun | undefined {
  if (!text.endsWith("}")) return undefined;
  const { exitCode, tests: events }: { exitCode: number; tests: PytestEvent[] } = JSON.parse(text);
  const tests = events.map(({ id: absolute, outcome, flaky, message, trace, output }): TestCase => {
    const file = absolute.split("::", 1)[0] as string;
    const module = relative(root, file);
    const id = module + absolute.slice(file.length);
    if (!isFailing({ outcome })) return { id, outcome, ...(flaky && { flaky }) };
    const failure = readFailure(textOf(trace).trim(), textOf(message), "", root);
    return { id, outcome, module, failure, ...(output?.trim() && { output: textOf(output) }) };
  });
  const wasStopped = INTERRUPTED_OR_BROKEN.includes(exitCode) && !tests.some(isFailing);
  return { tests, gaps: wasStopped ? ["pytest was interrupted."] : [] };
}
