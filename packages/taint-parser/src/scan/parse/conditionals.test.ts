import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutDeadBranches } from "./conditionals.js";
import { tokenize } from "./tokens.js";

// A is 2, B is known not to be defined, and C is left to the build.
const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("0", "1", "A", "B", "C", "defined(A)", "defined(B)", "defined(C)"),
    tie("condition").map((inner) => `!${inner}`),
    fc
      .tuple(tie("condition"), fc.constantFrom("==", "<", "+", "&"), tie("condition"))
      .map((parts) => `(${parts.join(" ")})`),
    // JavaScript's own give an operand, where C's give 0 or 1.
    fc.tuple(tie("condition"), fc.constantFrom("&&", "||"), tie("condition")).map((parts) => `!!(${parts.join(" ")})`),
  ),
}));

test("a branch is dropped only if no build takes it, and always if its macros are known", () =>
  fc.assert(
    fc.property(condition, (written) => {
      const text = `#define A 2\n#undef B\n#if ${written}\nyes\n#else\nno\n#endif\n`;
      const { tokens } = withoutDeadBranches(tokenize(text), () => undefined, new Set());
      const kept = tokens.filter(({ directive }) => !directive).map((token) => token.text);
      const script = written.replace(/defined\((\w)\)/g, (_, name) => ({ A: "1", B: "0", C: "isSet" })[name]);
      const holds = new Function("A", "B", "C", "isSet", `return ${script}`);
      const taken = [
        [0, 0],
        [0, 1],
        [1, 1],
        [3, 1],
      ].map((c) => (holds(2, 0, ...c) ? "yes" : "no"));
      expect(kept).toEqual(written.includes("C") ? expect.arrayContaining(taken) : taken.slice(0, 1));
    }),
  ));
