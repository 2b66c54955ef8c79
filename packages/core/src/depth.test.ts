import { expect, test } from "vitest";
import { isDeeperThan } from "./index.js";

const nested = (depth) => Array.from({ length: depth }).reduce((inner, _, i) => (i % 2 ? [0, inner] : { inner }), 1);

test.each([0, 1, 999, 1000, 1001, 50_000])("%i levels are within that limit, and one more is not", (depth) => {
  expect([isDeeperThan(nested(depth), depth), isDeeperThan(nested(depth + 1), depth)]).toEqual([false, true]);
});

test("a value that holds itself is too deep", () => {
  const cycle = {};
  Object.assign(cycle, { a: cycle, b: cycle });
  expect(isDeeperThan(cycle, 1000)).toBe(true);
});
