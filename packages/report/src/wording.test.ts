import { expect, test } from "vitest";
import { formatNumber } from "./wording.js";

test("only all is 100%", () => {
  expect([0.9996, 1, 0.1 + 0.2 + 0.7, 0.5].map((share) => formatNumber(share, "percent"))).toEqual([
    "99.9%",
    "100%",
    "100%",
    "50%",
  ]);
});
