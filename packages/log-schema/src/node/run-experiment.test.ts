import { unwrap } from "@kit/core";
import { fitJson } from "@kit/json-repair/fit";
import { codesOf, scratch } from "@tooling/testing";
import { expect, test, vi } from "vitest";
import { runExperiment } from "./index.js";

const cases = ["a", "b"].map((id) => ({ id, input: id, expected: { name: id } }));
const variants = [{ name: "v", prompt: "one" }];
const statuses = (result) => unwrap(result).map((log) => log.error_type ?? log.expected_fields[0].status);

test("a second run makes only what changed, and grades the rest again", async () => {
  const extract = vi.fn(({ input }) => ({ name: input.toUpperCase() }));
  const options = { cases, variants, extract, folder: scratch() };
  expect(statuses(await runExperiment(options))).toEqual(["wrong", "wrong"]);
  expect(statuses(await runExperiment({ ...options, rules: { name: "text" }, repeats: 2 }))).toEqual(
    Array(4).fill("correct"),
  );
  expect(extract).toHaveBeenCalledTimes(4);
  await runExperiment({ ...options, variants: [{ name: "v", prompt: "two" }] });
  expect(extract).toHaveBeenCalledTimes(6);
});

test("a throw, a refusal and what is no object are failed attempts, made again only on request", async () => {
  const replies = [
    () => JSON.parse("{"),
    () => fitJson("No.", { type: "object" }),
    () => "text",
    () => fitJson("{name: 'b'}", {}),
  ];
  const extract = vi.fn((_case, _variant, { record }) => {
    record({ response: "raw" });
    return (replies.shift() ?? (() => ({})))();
  });
  const options = { cases, variants, extract, repeats: 2, concurrency: 1, folder: scratch() };
  const first = await runExperiment(options);
  expect(statuses(first)).toEqual(["SyntaxError", "no-json", "not-an-object", "correct"]);
  expect(first.value[0]).toMatchObject({ ai_response: "raw", usage: { latency_ms: expect.any(Number) } });
  expect(unwrap(await runExperiment(options))).toEqual(first.value);
  expect(statuses(await runExperiment({ ...options, retryFailed: true }))).toEqual([
    "missing",
    "missing",
    "missing",
    "correct",
  ]);
});

test("at most `concurrency` attempts are under way", async () => {
  let [now, most] = [0, 0];
  async function extract() {
    most = Math.max(most, ++now);
    if (most < 3) await vi.waitUntil(() => most === 3);
    now--;
    return {};
  }
  unwrap(await runExperiment({ cases, variants, extract, repeats: 5, concurrency: 3, folder: scratch() }));
  expect(most).toBe(3);
});

test.each([
  [{ cases: [cases[0], cases[0]] }, "bad-case"],
  [{ cases: [{ id: "a", input: "" }] }, "bad-case"],
  [{ variants: [] }, "bad-experiment"],
  [{ variants: [{ name: "v", labels: { a: {} } }] }, "bad-experiment"],
  [{ rules: { name: "txt" } }, "bad-rule"],
  [{ signal: AbortSignal.abort() }, "interrupted"],
])("%j is refused before any attempt", async (change, code) => {
  const extract = vi.fn();
  expect(codesOf(await runExperiment({ cases, variants, extract, folder: scratch(), ...change }))).toEqual([code]);
  expect(extract).not.toHaveBeenCalled();
});

test("a changed function in a variant is a change, and the order of its keys is none", async () => {
  const [extract, folder] = [vi.fn(() => ({})), scratch()];
  for (const variant of [
    { name: "v", ask: () => "A" },
    { ask: () => "A", name: "v" },
    { name: "v", ask: () => "B" },
  ])
    await runExperiment({ cases, variants: [variant], extract, folder });
  expect(extract).toHaveBeenCalledTimes(4);
});
