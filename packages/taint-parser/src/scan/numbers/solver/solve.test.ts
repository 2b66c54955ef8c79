import fc from "fast-check";
import { expect, test } from "vitest";
import { and, atMost, choose, equal, not, or } from "../domain/conditions.js";
import { calculate, operate, wrap, wrapped } from "../domain/operations.js";
import { add, number } from "../domain/sums.js";
import { symbol, UNKNOWN } from "../domain/symbols.js";
import { greater } from "../domain/term.js";
import { solve } from "./solve.js";

const RANGE = { low: -8n, high: 8n };
const NIBBLE = { low: 0n, high: 15n };
const SYMBOLS = [0, 1, 2].map((seed) => symbol(seed, UNKNOWN, { ...RANGE, name: "" }));

// Each is a term, and a function that gives its value.
const { condition } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.nat(2).map((at) => [SYMBOLS[at], (values) => values[at]]),
    fc.bigInt(-9n, 9n).map((n) => [number(n), () => n]),
    fc
      .tuple(tie("value"), tie("value"), fc.bigInt(-5n, 5n))
      .map(([[a, f], [b, g], k]) => [add(a, b, k), (v) => f(v) + k * g(v)]),
    fc
      .tuple(fc.constantFrom("*", "/", "%", "&", "|", "^"), tie("value"), tie("value"))
      .map(([op, [a, f], [b, g]]) => [operate(op, a, b), (v) => calculate(op, f(v), g(v))]),
    tie("value").map(([a, f]) => [wrap(a, NIBBLE, true), (v) => wrapped(f(v), NIBBLE)]),
    fc
      .tuple(tie("value"), tie("value"))
      .map(([[a, f], [b, g]]) => [choose(atMost(a, b), b, a), (v) => greater(f(v), g(v))]),
  ),
  condition: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(tie("value"), tie("value")).map(([[a, f], [b, g]]) => [atMost(a, b), (v) => f(v) <= g(v)]),
    fc.tuple(tie("value"), tie("value")).map(([[a, f], [b, g]]) => [equal(a, b), (v) => f(v) === g(v)]),
    tie("condition").map(([a, f]) => [not(a), (v) => !f(v)]),
    fc.tuple(tie("condition"), tie("condition")).map(([[a, f], [b, g]]) => [and(a, b), (v) => f(v) && g(v)]),
    fc.tuple(tie("condition"), tie("condition")).map(([[a, f], [b, g]]) => [or(a, b), (v) => f(v) || g(v)]),
  ),
}));

test("values meet the conditions, and where it says that there are none, there are none", () => {
  const each = Array.from({ length: 17 }, (_, at) => BigInt(at - 8));
  const all = each.flatMap((x) => each.flatMap((y) => each.map((z) => [x, y, z])));
  const answers = { possible: 0, impossible: 0, undecided: 0 };
  fc.assert(
    fc.property(fc.array(condition, { minLength: 1, maxLength: 4 }), (conditions) => {
      const holds = (values) => conditions.every(([, f]) => f(values));
      const { is, model } = solve(
        conditions.map(([term]) => term),
        false,
        20_000,
      );
      answers[is]++;
      if (is === "possible") expect(holds(SYMBOLS.map(model.valueFor))).toBe(true);
      if (is === "impossible") expect(all.find(holds)).toBeUndefined();
    }),
  );
  expect(answers.undecided).toBeLessThan((answers.possible + answers.impossible) / 3);
}, 120_000);

test("numbers that have the same low bits are different terms", () => {
  expect(new Set([-1n, 2n ** 32n - 1n, 2n ** 31n, -(2n ** 31n), 2n ** 64n - 1n].map((n) => number(n).id)).size).toBe(5);
});
