import { expect, test } from "vitest";
import { fenceFor } from "./index.js";

test.each([
  ["a", undefined, 3],
  ["a `` b", undefined, 3],
  ["```\n`````", undefined, 6],
  ["a", 1, 1],
  ["`a`", 1, 2],
])("the fence for %j, at least %s, has %i backticks", (text, least, length) => {
  expect(fenceFor(text, least)).toBe("`".repeat(length));
});
