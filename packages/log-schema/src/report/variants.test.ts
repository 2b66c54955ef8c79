import { expect, test } from "vitest";
import { shown } from "./variants.js";

test("only a share of 1 is shown as 100%", () => {
  expect(shown({ value: 0.9996, interval: [0.99, 1] })).toBe("99.9% (99.0% to 100.0%)");
});
