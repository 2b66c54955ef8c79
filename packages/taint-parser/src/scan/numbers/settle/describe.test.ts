import { expect, test } from "vitest";
import { traceTaint } from "../../../trace/index.js";

const get = "int get(char *b, int n) { return read(0, b, n); }";

test.each([
  ["read(0, a, sizeof a)", "read"],
  ["fread(a, 1, sizeof a, stdin)", "fread"],
  ["get(a, sizeof a)", "read"],
])("the count that a finding gives for %s is one that the call can return", async (call, name) => {
  const main = `int main(void) { char a[100], t[10]; int r = ${call}; if (r > 4) memcpy(t, a, r - 4); }`;
  const [{ message }] = (await traceTaint({ "a.c": `${get}\n${main}` })).value.findings;
  const [, count, written] = new RegExp(`^With what ${name} returns = (\\d+) this writes (\\d+) `).exec(message);
  expect(Number(count)).toBeLessThanOrEqual(100);
  expect(Number(written)).toBe(count - 4);
});
