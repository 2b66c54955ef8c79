import { unwrap } from "@kit/core";
import { codesOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compareVariants, mergeSummaries, summarizeLogs } from "../index.js";

const STATUS = { c: "correct", w: "wrong", m: "missing", p: "pending", u: "unexpected" };
function logOf(letters, algo = "abs", rest = {}) {
  const fields = [...letters].map((letter, i) => ({ name: `f${i}`, value: "v", status: STATUS[letter] }));
  const [expected, unexpected] = [false, true].map((extra) =>
    fields.filter(({ status }) => (status === "unexpected") === extra),
  );
  return {
    pattern: "Chat",
    level: 1,
    method: "json",
    language: "en",
    experiment_pattern: `${algo}_json`,
    expected_fields: expected,
    unexpected_fields: unexpected,
    ...rest,
  };
}
const whole = (logs) => summarizeLogs(logs).groups[0];

test("the metrics of a small example", () => {
  const group = whole([
    logOf("ccwpu", "abs", { category_status: "correct" }),
    logOf("cccm", "abs", { expected_main_category: "work", two_steps_category: { main_category: "digital" } }),
    logOf("mmmm", "abs", { error: "x" }),
  ]);
  expect(group.counts).toEqual({ correct: 5, wrong: 1, missing: 5, unexpected: 1, pending: 1 });
  const values = ["accuracy", "precision", "recall", "f1", "errorRate", "categoryAccuracy"].map(
    (name) => group[name].value,
  );
  expect(values).toEqual([5 / 12, 5 / 7, 5 / 11, 10 / 18, 1 / 3, 1 / 2]);
  expect(whole([logOf("p")]).accuracy).toBeNull();
});

test("0 and 100% on few logs have wide intervals", () => {
  expect(whole(Array(5).fill(logOf("cccccccc"))).accuracy.interval).toEqual([expect.closeTo(0.566, 3), 1]);
  expect(whole(Array(5).fill(logOf("wwwwwwww"))).accuracy.interval).toEqual([0, expect.closeTo(1 - 0.566, 2)]);
});

/** Each field shares the log's one draw with probability `tie`, so the true rate is `rate` and fields are correlated. */
function simulation(seed) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return (count, rate, tie, algo, rest) =>
    Array.from({ length: count }, () => {
      const shared = random();
      return logOf(
        Array.from({ length: 4 + Math.floor(5 * random()) }, () =>
          (random() < tie ? shared : random()) < rate ? "c" : "w",
        ).join(""),
        algo,
        rest,
      );
    });
}

test.each(
  [30, 100].flatMap((count) =>
    [
      [0.5, 0.5],
      [0.8, 0.7],
      [0.9, 0.5],
      [0.7, 0.95],
    ].map((rest) => [count, ...rest]),
  ),
)("intervals of %i logs cover %f 93 to 97 times in 100, with ties of %f", (count, rate, tie) => {
  const draw = simulation(count);
  const intervals = Array.from({ length: 2000 }, () => whole(draw(count, rate, tie)).accuracy.interval);
  const covered = intervals.filter(([low, high]) => low <= rate && rate <= high).length / intervals.length;
  expect(covered).toBeGreaterThanOrEqual(0.93);
  expect(covered).toBeLessThanOrEqual(0.97);
});

test.each([
  [15, 15],
  [40, 5],
  [1, 1],
])("equal variants differ at most 7 times in 100, with %i and %i runs of the easy case", (easy, hard) => {
  const draw = simulation(7);
  const variant = (algo, counts) => [
    ...draw(counts[0], 0.9, 0.7, algo),
    ...draw(counts[1], 0.4, 0.7, algo, { level: 2 }),
  ];
  const verdicts = Array.from(
    { length: 1500 },
    () =>
      unwrap(
        compareVariants([...variant("a", [easy, hard]), ...variant("b", [hard, easy])], {
          a: { algo: "a" },
          b: { algo: "b" },
        }),
      ).verdict,
  );
  expect(verdicts.filter((verdict) => verdict !== "too close to call").length / verdicts.length).toBeLessThanOrEqual(
    0.07,
  );
});

test("a real difference is called, on the cases that both ran", () => {
  const draw = simulation(3);
  const logs = [...draw(40, 0.5, 0.5, "a"), ...draw(40, 0.85, 0.5, "b"), ...draw(90, 1, 0, "a", { level: 2 })];
  expect(unwrap(compareVariants(logs, { a: { algo: "a" }, b: { algo: "b" } }))).toMatchObject({
    verdict: "b",
    cases: 1,
    logsLeftOut: 90,
    text: expect.stringMatching(/^b is better than a/),
  });
  expect([{ algo: "c" }, { level: 1 }].flatMap((b) => codesOf(compareVariants(logs, { a: { algo: "a" }, b })))).toEqual(
    ["no-logs", "variants-overlap"],
  );
});

test("the summaries of two halves merge into that of the whole", () => {
  const logs = fc.array(
    fc.tuple(fc.string({ unit: fc.constantFrom(..."cwmpu") }), fc.constantFrom("a", "b")).map((args) => logOf(...args)),
  );
  fc.assert(
    fc.property(logs, logs, fc.subarray(["algo", "level", "field"]), (first, second, by) => {
      const stored = JSON.parse(JSON.stringify(summarizeLogs(first, { by })));
      expect(mergeSummaries(stored, summarizeLogs(second, { by }))).toEqual(
        summarizeLogs([...first, ...second], { by }),
      );
    }),
  );
});
