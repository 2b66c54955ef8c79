import assert from "node:assert/strict";
import { test } from "node:test";
import { label, total, withTax } from "./cart.js";

test("adds prices", () => assert.equal(total([4, 6]), 10));
test("bills with tax", () => assert.equal(withTax(total([4, 6])), 12));
test("labels in capitals", () => assert.equal(label(" tea "), "TEA"));
