import type { TestCase } from "../test-run.js";
import { block, span } from "./quote-output.js";

export function messageOf({ failure }: TestCase): string {
  return [failure?.type, failure?.message].filter(Boolean).join(": ") || "(no message)";
}

/** All that is known of one test. */
export function renderTest(test: TestCase): string {
  return [
    `### ${span(test.id)} ${test.outcome}`,
    block(test.failure?.trace || messageOf(test)),
    ...(test.output ? ["Output:", block(test.output)] : []),
  ].join("\n\n");
}
