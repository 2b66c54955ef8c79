// What the targets of this package share.
import { equal } from "node:assert";
import type { Result } from "@kit/core";
import { columnOf } from "@tooling/fuzz";
import fc from "fast-check";
import { Budget } from "../src/mend/budget.js";
import { writtenReply } from "../src/replies.test-data.js";

export const FIXTURES = "packages/json-repair/src/fixtures";
export const REPLIES: readonly string[] = [
  ...columnOf(`${FIXTURES}/cases.jsonl`, "input"),
  ...columnOf(`${FIXTURES}/model-replies.jsonl`, "reply"),
  ...fc.sample(writtenReply, 200),
];

/** Text this short can be read twice from each of its characters, so only a fault of a rule spends its budget. */
const SHORT_TEXT = 300;
let hasRunOut = false;
const { runOut } = Budget.prototype;
Budget.prototype.runOut = function (): void {
  hasRunOut = true;
  runOut.call(this);
};

/** Reads, and checks what every result promises. */
export function checked<Read extends Result<unknown>>(text: string, read: () => Read): Read {
  hasRunOut = false;
  const result = read();
  equal(hasRunOut && text.length < SHORT_TEXT, false, "The budget was reached.");
  equal(
    result.diagnostics.some(({ severity }) => severity === "error"),
    !result.ok,
    "A refusal, and only that, has an error.",
  );
  return result;
}
