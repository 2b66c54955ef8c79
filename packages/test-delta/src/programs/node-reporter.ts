// A reporter for `node --test`, which loads it by its path.
import { resolve } from "node:path";
import type { TestEvent } from "node:test/reporters";
import { inspect } from "node:util";
import { END_OF_EVENTS, type NodeEvent } from "../run/runners/node-events.js";

/** The end of what a file printed is kept, for when it fails as a whole. */
const PRINTED_KEPT = 8000;

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const open: { name: string; file: string; isParent: boolean }[] = [];
  const printed = new Map<string, string>();
  for await (const { type, data } of events) {
    if (type === "test:stderr") {
      // From Node 22 on, this event alone has a relative path.
      const path = resolve(data.file ?? "");
      printed.set(path, ((printed.get(path) ?? "") + data.message).slice(-PRINTED_KEPT));
    }
    if (type === "test:start") {
      open.length = Math.min(open.length, data.nesting);
      for (const outer of open) outer.isParent = true;
      open.push({ name: data.name, file: data.file ?? "", isParent: false });
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const file = open[0]?.file ?? "";
    const isFile = data.nesting === 0 && file.endsWith(data.name) && /\.\w+$/.test(data.name) && (data.line ?? 1) === 1;
    const isSkipped = Boolean(data.skip || data.todo);
    const event: NodeEvent = {
      file,
      titles: isFile ? [] : [...open.slice(0, data.nesting).map(({ name }) => name), data.name],
      outcome: isSkipped ? "skipped" : type === "test:pass" ? "passed" : "failed",
      isParent: data.details.type === "suite" || open[data.nesting]?.isParent === true,
      ...(type === "test:fail" && failureOf(data.details.error, isFile ? printed.get(file) : undefined)),
    };
    yield `${JSON.stringify(event)}\n`;
  }
  yield `${END_OF_EVENTS}\n`;
}

function failureOf(error: Error & { failureType?: string }, printed: string | undefined): Partial<NodeEvent> {
  const thrown = error.cause ?? error;
  const { stack, expected, actual, generatedMessage } = Object(thrown) as Record<string, unknown>;
  const shown = (value: unknown): string => inspect(value, { depth: 10, compact: false, sorted: true });
  return {
    failureType: error.failureType,
    trace: printed || (typeof stack === "string" ? stack : typeof thrown === "string" ? thrown : inspect(thrown)),
    // A message of the test's own does not show the values.
    ...(generatedMessage === false && { expected: shown(expected), actual: shown(actual) }),
  };
}
