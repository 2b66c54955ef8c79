import { unwrap } from "@kit/core";
import { codesOf, scratch } from "@tooling/testing";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import {
  defineSuite,
  errorLog,
  experimentReport,
  formatLog,
  gradeExtraction,
  logRows,
  logSchema,
  parseLog,
  resolvePending,
  summarizeLogs,
} from "../index.js";
import { readLogs, writeLog } from "../node/index.js";
import { AITESTAPP_SUITE } from "../suite.js";
import { regrade } from "./grade-case.js";

const statuses = (log) => logRows(log).map(({ field, status }) => `${field} ${status}`);
const attempt = { case: "Invoice 1/ä", algo: "Few shot" };

test("a case needs only an algo, and its log holds what was expected, the labels and the usage", () => {
  const more = { labels: { model: "qwen2.5:7b" }, usage: { inputTokens: 9, cost: 0.5, latencyMs: 20 }, response: "{}" };
  const result = gradeExtraction({ paid: true, n: 2 }, { paid: true }, { ...attempt, ...more });
  expect([JSON.parse(formatLog(result.value)), result.diagnostics]).toEqual([
    {
      format: "kit-case-log",
      version: 1,
      ...attempt,
      labels: more.labels,
      iteration: 1,
      error: null,
      usage: { input_tokens: 9, cost: 0.5, latency_ms: 20 },
      ai_response: "{}",
      expected_fields: [{ name: "paid", expected: "true", value: "true", status: "correct" }],
      unexpected_fields: [{ name: "n", value: "2", status: "unexpected" }],
      expected: { paid: true },
      extracted: { paid: true, n: 2 },
    },
    [],
  ]);
  expect(result.value).toMatchObject({ pattern: "", level: 0, method: "", language: "" });
  expect(codesOf(parseLog({ ...result.value, version: 2 }))).toEqual(["newer-version"]);
  expect(codesOf(gradeExtraction({}, {}, { ...attempt, labels: { algo: "x" } }))).toEqual(["invalid-value"]);
});

test("any case log is read as it was written, and grades again alike", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (v, w) => {
      const text = formatLog(unwrap(gradeExtraction({ v }, { v: w }, attempt)));
      expect(formatLog(unwrap(regrade(unwrap(parseLog(text)))))).toBe(text);
    }),
  );
});

test("a failed attempt misses every field of its document", () => {
  const expected = { items: [{ a: 1 }, { a: 2 }], id: 1, note: null };
  expect(statuses(unwrap(errorLog("no", { ...attempt, expected, rules: { id: "ignore" } })))).toEqual([
    "items[0].a missing",
    "items[1].a missing",
  ]);
  expect(codesOf(errorLog("no", attempt))).toEqual(["no-expected-value"]);
});

test("the judge is given the expected text, and its verdict outlasts new rules", async () => {
  const judge = vi.fn(() => "correct");
  const log = unwrap(gradeExtraction({ a: "x", b: "x" }, { a: "y", b: "y" }, { ...attempt, rules: { a: "judge" } }));
  const [judged] = (await resolvePending([log], judge)).value;
  expect(judge.mock.calls).toEqual([[{ field: "a", value: "x", expected: "y", source: null }]]);
  expect(statuses(unwrap(regrade(judged, { a: "judge", b: "judge" })))).toEqual(["a correct", "b pending"]);
  expect(statuses(unwrap(regrade(judged, {})))).toEqual(["a wrong", "b wrong"]);
});

test("secrets are paths, and are hidden in other fields too, also when a rule ignores them", () => {
  const got = { accounts: [{ iban: "XX11", bank: "b" }], pin: "7788", note: "XX11 7788", number: "A-5" };
  const options = { ...attempt, secret: ["accounts[].iban", "pin"], rules: { pin: "ignore" } };
  const log = unwrap(gradeExtraction(got, { accounts: [{ iban: "XX22", bank: "b" }] }, options));
  expect(JSON.stringify(logRows(log))).not.toMatch(/XX|7788/);
  expect(JSON.stringify(logRows(log))).toContain("A-5");
});

test("cases whose names look alike get files of their own", async () => {
  const folder = scratch();
  for (const name of ["../a", "A", "a", "a"])
    unwrap(await writeLog(folder, unwrap(gradeExtraction({}, {}, { case: name, algo: "x" }))));
  expect(
    [...readLogs(folder)].map(({ log }) => `${log.value.case} ${log.value.iteration} ${codesOf(log)}`).sort(),
  ).toEqual(["../a 1 ", "A 1 ", "a 1 ", "a 2 "]);
});

const defined = defineSuite({ patterns: { Bill: { levels: { 1: ["paid", "to", "due", "a.b"] } } } });
const inSuite = { suite: defined.value, pattern: "Bill", level: 1, algo: "x", method: "json", language: "en" };

test("in a suite, booleans, objects and a rightly empty field are right", () => {
  const answer = { paid: true, to: { city: "Oslo" }, due: null, "a.b": 1 };
  const result = gradeExtraction(answer, answer, inSuite);
  expect([statuses(result.value), result.diagnostics]).toEqual([
    ["paid correct", "to.city correct", "a.b correct"],
    [],
  ]);
});

test("a pattern and a method in another letter case give the same log", () => {
  const logOf = (pattern, method) => {
    const own = { pattern, level: 1, algo: "abs", method, language: "en" };
    return [gradeExtraction({ title: "T" }, { userID: "u", password: "p" }, own), errorLog("x", own)].map(unwrap);
  };
  expect(logOf("chat", "Generable")).toEqual(logOf("Chat", "generable"));
});

test.each([
  () => gradeExtraction({}, {}, { ...inSuite, suite: defined }),
  () => parseLog("{}", { suite: defined }),
  () => logSchema({ suite: defined }),
])("the Result of defineSuite is no suite", (call) => expect(call).toThrow("pass its `value`"));

test("a secret is hidden as a key, in another spelling and in another shape, and a slip in its path is told", () => {
  const expected = { p: { ssn: "512-44-9007" } };
  const logs = [{ ...expected, "512-44-9007": "x", note: "512 44 9007" }, { p: [{ ssn: "777-11-2222" }] }].map((got) =>
    unwrap(gradeExtraction(got, expected, { ...attempt, secret: ["p.ssn"], response: JSON.stringify(got) })),
  );
  expect(JSON.stringify([logs.map((log) => logRows(log)), experimentReport(logs, { values: true })])).not.toMatch(
    /44.9007|11-2222/,
  );
  expect(codesOf(gradeExtraction(expected, expected, { ...attempt, secret: ["ssn"] }))).toEqual(["unused-rule"]);
});

test("a summary by field hides a key that only the suite calls secret, unless secrets are asked for", () => {
  const expected = { ssn: "512-44-9007" };
  const logs = [unwrap(gradeExtraction({ ...expected, "512-44-9007": "x" }, expected, attempt))];
  const suite = { ...AITESTAPP_SUITE, secret: ["ssn"] };
  const shown = (options) =>
    [summarizeLogs(logs, { by: ["field"], ...options }), experimentReport(logs, options)].map((each) =>
      JSON.stringify(each).includes("44-9007"),
    );
  expect(shown({ suite })).toEqual([false, false]);
  expect(shown({ suite, showSecrets: true })).toEqual([true, true]);
});
