import { unwrap } from "@kit/core";
import { parseReport, renderReport } from "@kit/report";
import { expect, test } from "vitest";
import { compareVariants, errorLog, experimentReport, gradeExtraction, summarizeLogs } from "../index.js";
import { criticalT } from "./student.js";

const documentOf = (size, right = size) =>
  Object.fromEntries(Array.from({ length: size }, (_, i) => [`f${i}`, i < right ? "x" : "y"]));
const logOf = (algo, name, right, size = 10, rest = {}) =>
  unwrap(gradeExtraction(documentOf(size, right), documentOf(size), { case: `doc-${name}`, algo, ...rest }));
const each = (count, make) => Array.from({ length: count }, (_, i) => make(i)).flat();
const compare = (logs, options) => unwrap(compareVariants(logs, { a: { algo: "a" }, b: { algo: "b" }, ...options }));

test.each([
  [0.05, 1, 12.706],
  [0.05, 4, 2.776],
  [0.05, 29, 2.045],
  [0.01, 10, 3.169],
])("t for %f with %i degrees of freedom is as in the tables", (alpha, freedom, t) => {
  expect(criticalT(alpha, freedom)).toBeCloseTo(t, 3);
});

test("one field better on each of 40 documents wins, however large one of them is", () => {
  const logs = each(40, (i) => [logOf("a", i, i % 9, i ? 10 : 900), logOf("b", i, (i % 9) + 1, i ? 10 : 900)]);
  expect(compare(logs)).toMatchObject({ verdict: "b", paired: true, cases: 40 });
});

test("the interval is that of the differences, and repeats are no more cases", () => {
  const logs = [1, 3, -1, 2, 0].flatMap((gain, i) => [logOf("a", i, 5 + gain), logOf("b", i, 5)]);
  const { difference, casesNeeded, text } = compare(logs);
  expect(difference).toEqual({
    value: expect.closeTo(0.1),
    interval: [expect.closeTo(-0.0963, 3), expect.closeTo(0.2963, 3)],
  });
  expect([casesNeeded, text]).toEqual([20, expect.stringContaining("about 20 cases")]);
  expect(compare(each(20, () => logs)).difference).toEqual(difference);
});

test("with under five cases the text says what it covers", () => {
  expect(compare(each(4, (i) => [logOf("a", i, 5), logOf("b", i, 6)]))).toMatchObject({
    paired: false,
    text: expect.stringContaining("more runs of the same cases"),
  });
});

test("cases of a suite are its patterns and levels", () => {
  const logs = ["Chat", "Contract", "CreditCard"].flatMap((pattern) =>
    [1, 2].flatMap((level) =>
      ["ja", "en"].flatMap((language) =>
        ["a", "b"].map((algo) => ({
          ...logOf(algo, 0, level),
          format: undefined,
          experiment_pattern: `${algo}_json`,
          pattern,
          level,
          language,
        })),
      ),
    ),
  );
  expect(compare(logs)).toMatchObject({ paired: true, cases: 6, verdict: "too close to call" });
});

test("labels sum up and compare, like with like", () => {
  const run = (model, prompt, right) =>
    each(6, (i) => logOf(`${model} ${prompt}`, i, right, 10, { labels: { model, prompt } }));
  const logs = [...run("q:7b", "poor", 5), ...run("q:7b", "good", 10), ...run("l:8b", "poor", 6)];
  expect(summarizeLogs(logs, { by: ["model"] }).groups.map(({ key, logs }) => [key.model, logs])).toEqual([
    ["l:8b", 6],
    ["q:7b", 12],
  ]);
  expect(compare(logs, { a: { model: "q:7b" }, b: { model: "l:8b" } })).toMatchObject({ verdict: "b", logsLeftOut: 6 });
  expect(() => summarizeLogs(logs, { by: ["modle"] })).toThrow(RangeError);
});

test("making things up on an empty document loses, and so does failing", () => {
  const made = (algo, i, got) => unwrap(gradeExtraction(got, {}, { case: `${i}`, algo }));
  expect(compare(each(6, (i) => [made("a", i, {}), made("b", i, { x: 1 })])).verdict).toBe("a");
  const failed = (i) => unwrap(errorLog("no", { case: `${i}`, algo: "b", expected: {} }));
  expect(compare(each(6, (i) => [made("a", i, {}), failed(i)]))).toMatchObject({
    verdict: "a",
    text: expect.stringContaining("6 attempts of b failed"),
  });
});

test("a win that rests on pending fields is not shown as sure", () => {
  const rules = Object.fromEntries([5, 6, 7, 8, 9].map((i) => [`f${i}`, "judge"]));
  const logs = each(8, (i) => [logOf("a", i, 5, 10, { rules }), logOf("b", i, 9)]);
  expect(experimentReport(logs).verdict).toEqual({
    tone: "unsure",
    text: expect.stringContaining("if they are wrong, b is better"),
  });
});

test("the best of five equal variants is seldom called better, and a choice among many widens the interval", () => {
  let state = 11;
  const draw = () => {
    state = (state * 48271) % 2147483647;
    return state % 11;
  };
  const ready = each(11, (right) => logOf("x", 0, right));
  const tones = each(
    200,
    () =>
      experimentReport(each(12, (i) => [..."abcde"].map((algo) => ({ ...ready[draw()], algo, case: `${i}` })))).verdict
        .tone,
  );
  expect(tones.filter((tone) => tone === "good").length).toBeLessThanOrEqual(10);
  const logs = [3, 3, -1, 2, 1, 2, 2].flatMap((gain, i) => [logOf("a", i, 5 + gain), logOf("b", i, 5)]);
  expect([compare(logs).verdict, compare(logs, { among: 10 }).verdict]).toEqual(["a", "too close to call"]);
});

test("the matrix has the worst case first, and values only when asked for", () => {
  const attempt = (name, iban) =>
    unwrap(
      gradeExtraction(
        { iban, items: [{ n: "pen" }, { n: "ink" }] },
        { iban: "XX-11", items: [{ n: "ink" }, { n: "pen" }] },
        {
          case: name,
          algo: "a",
          secret: ["iban"],
          usage: { cost: 0.002, latencyMs: 1500 },
          response: name === "other spelling" ? "xx 22" : `the reply has ${iban}`,
        },
      ),
    );
  const logs = [attempt("fine", "XX-11"), attempt("wrong", "XX-22"), attempt("other spelling", "XX-22")];
  const [plain, full] = [experimentReport(logs), experimentReport(logs, { values: true })];
  const section = (title) => full.sections.find((each) => each.title === title);
  expect(section("Cases").rows).toEqual(["other spelling", "wrong", "fine"]);
  expect(section("Accuracy by field").rows).toEqual(["iban", "items[].n"]);
  expect(section("Cost and latency").rows[0].slice(2)).toEqual([2, 1.5]);
  expect(JSON.stringify(plain)).not.toMatch(/"pen"|the reply has/);
  expect(JSON.stringify(full)).toMatch(/"pen".*the reply has \[hidden\]/);
  expect(JSON.stringify(full)).not.toMatch(/xx.\d/i);
  expect(parseReport(renderReport(full, "json")).ok).toBe(true);
  expect(renderReport(full, "csv")).toMatch(
    /,accuracy,accuracy low,accuracy high,.*\r\na,3,7,2,0,0,0,0\.77\d+,0\.\d+,0\.\d+,/,
  );
});
