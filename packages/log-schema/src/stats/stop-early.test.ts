import fc from "fast-check";
import { expect, test } from "vitest";
import { anytimeDifference, isSurelyAhead } from "./anytime.js";
import { simulate } from "./simulation.test-data.js";

test.each([1, 4, 10])(
  "with %i fields, equal prompts seldom get a winner, and a gain of 20 points is settled soon",
  async (fields) => {
    const equal = await simulate({ gains: [0, 0], fields, cases: 500, runs: 400 });
    expect(equal.wins[0] + equal.wins[1]).toBeLessThanOrEqual(0.05);
    const { wins, medianShareOfCalls } = await simulate({ gains: [0, 0.2], fields, cases: 500, runs: 400 });
    expect([wins[0], wins[1] > 0.99]).toEqual([0, true]);
    expect(medianShareOfCalls).toBeLessThan(0.2);
  },
  60_000,
);

test("of two equal prompts and a worse one, the worse is dropped, and seldom one of the two", async () => {
  const { wins, medianShareOfCalls } = await simulate({ gains: [0.2, 0, 0.2], fields: 4, cases: 500, runs: 100 });
  expect([wins[0] + wins[2] <= 0.05, wins[1], medianShareOfCalls < 0.75]).toEqual([true, 0, true]);
}, 60_000);

test("the rule that stops and the interval that is shown agree, and that holds the mean", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(-1, 0, 0.25, 0.5, 1, 1), { minLength: 1, size: "medium" }), (differences) => {
      const {
        value,
        interval: [low, high],
      } = anytimeDifference(differences, 0.05);
      expect([low > 0, low <= value && value <= high]).toEqual([isSurelyAhead(differences, 0.05), true]);
    }),
  );
});
