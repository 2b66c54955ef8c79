// What the targets of this package share.
import { equal } from "node:assert";
import type { Result } from "@kit/core";
import { columnOf } from "@tooling/fuzz";
import fc from "fast-check";
import { Budget } from "../src/repair/budget.js";
import { writtenReply } from "../src/replies.test-data.js";

export const FIXTURES = "packages/json-repair/src/fixtures";
export const REPLIES: readonly string[] = [
  ...columnOf(`${FIXTURES}/cases.jsonl`, "input"),
  ...columnOf(`${FIXTURES}/model-replies.jsonl`, "reply"),
  ...fc.sample(writtenReply, 200),
];

/** Text may be read again from each bracket. Where both are few, only a fault of a rule spends the budget. */
const isSimple = (text: string): boolean => text.length < 1000 && text.split(/[[{]/).length < 20;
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
  equal(hasRunOut && isSimple(text), false, "The budget was reached.");
  equal(
    result.diagnostics.some(({ severity }) => severity === "error"),
    !result.ok,
    "A refusal, and only that, has an error.",
  );
  return result;
}
