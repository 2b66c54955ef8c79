import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import type { Target } from "@tooling/fuzz";
import { ANSWER_FORMS } from "../src/fit/answer-forms.js";
import { createFitStream, fitJson, fitValue } from "../src/fit/index.js";
import { chunksOf } from "../src/replies.test-data.js";
import { checked, FIXTURES } from "./replies.js";

const rows = readFileSync(`${FIXTURES}/fit.jsonl`, "utf8")
  .trim()
  .split("\n")
  .map((line): { schema: object; input: string } => JSON.parse(line));
const words = { type: "string" };
const worked = { properties: { reasoning: words, answer: words }, required: ["reasoning", "answer"] };
rows.push({ schema: worked, input: "Reasoning:\nAdd.\nThe final answer is: $\\boxed{9}$" });
for (const { example } of ANSWER_FORMS) rows.push({ schema: { enum: ["positive", "A"] }, input: example });
/** Each snapshot copies the open containers, so many of a long reply take long. */
const LONG_REPLY = 2000;

/** An input starts with the number of its schema. */
export const target: Target = {
  seeds: rows.map(({ input }, i) => `${i}|${input}`),
  check(text) {
    const schema = rows[Number.parseInt(text, 10)]?.schema ?? {};
    const reply = text.slice(text.indexOf("|") + 1);
    const result = checked(reply, () => fitJson(reply, schema, { finished: reply.length % 2 === 0 }));
    if (result.ok) deepStrictEqual(fitValue(result.value, schema), { ok: true, value: result.value, diagnostics: [] });
    checked(reply, () => fitJson(reply, schema, { partial: true, units: "drop", pick: "last" }));
    const stream = createFitStream(schema, { snapshots: reply.length < LONG_REPLY });
    for (const chunk of chunksOf(reply, [7, 30])) {
      stream.push(chunk);
      stream.value();
    }
  },
};
