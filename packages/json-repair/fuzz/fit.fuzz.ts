import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import type { Target } from "@tooling/fuzz";
import { fitJson, fitValue } from "../src/fit/index.js";
import { checked, FIXTURES } from "./replies.js";

const rows = readFileSync(`${FIXTURES}/fit.jsonl`, "utf8")
  .trim()
  .split("\n")
  .map((line): { schema: object; input: string } => JSON.parse(line));

/** An input starts with the number of its schema. */
export const target: Target = {
  seeds: rows.map(({ input }, i) => `${i}|${input}`),
  check(text) {
    const schema = rows[Number.parseInt(text, 10)]?.schema ?? {};
    const reply = text.slice(text.indexOf("|") + 1);
    const result = checked(reply, () => fitJson(reply, schema, { finished: reply.length % 2 === 0 }));
    if (result.ok) deepStrictEqual(fitValue(result.value, schema), { ok: true, value: result.value, diagnostics: [] });
  },
};
