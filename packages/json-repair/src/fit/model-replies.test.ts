// Replies of SmolLM2-360M-Instruct, as it gave them. docs/benchmarks.md has the method.
import { readFileSync } from "node:fs";
import { readJsonLines } from "@tooling/testing";
import { expect, test } from "vitest";
import { fitJson } from "./index.js";

const schemas = JSON.parse(readFileSync(new URL("../fixtures/model-schemas.json", import.meta.url), "utf8"));
const results = readJsonLines(new URL("../fixtures/model-replies.jsonl", import.meta.url)).map((row) => ({
  ...row,
  result: fitJson(row.reply, schemas[row.schema], { finished: row.finish_reason === "stop" }),
}));

test("as many real replies fit as the benchmarks say", () => {
  expect(results.filter(({ result }) => result.ok).length).toBeGreaterThanOrEqual(138);
});

test("no reply that echoes the schema's types fits", () => {
  const echoes = results.filter(({ reply }) =>
    /"properties":\s*\{\s*"\w+":\s*\{\s*"type":\s*"string"\s*\}/.test(reply),
  );
  expect([echoes.length > 10, echoes.filter(({ result }) => result.ok).map(({ id }) => id)]).toEqual([true, []]);
});
