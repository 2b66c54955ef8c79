import { expect, test } from "vitest";
import { groundFindings } from "../index.js";

const source = [
  "void f(void) {",
  "  my_copy(a, b, n);",
  "  copy(a, /* to */",
  "       b, n);",
  "  put(x);",
  "  put(x);",
  "}",
  "void g(void) { other(1); }",
].join("\r\n");
const ground = (line, excerpt, change) => {
  const finding = {
    id: "",
    chain: [],
    function: "f",
    sink_function: "copy",
    category: "r",
    file: "a.c",
    line,
    message: "",
    phase: "end",
    rule_matches: { rule_id: [], others: [] },
    meta: { code_excerpt: excerpt },
    ...change,
  };
  return groundFindings([finding], (file) => (file === "a.c" ? source : undefined))[0];
};

test.each([
  [4, "copy(a,b,n);", {}, "confirmed", 4],
  [2, "copy(a, b, n)", {}, "moved", 3],
  [8, "3: copy(a, ...)", {}, "moved", 3],
  [6, undefined, {}, "moved", 3],
  [6, "put(x)", {}, "confirmed", 6],
  [2, "put(x)", {}, "not-found", 2],
  [3, "copy(a, b, len)", {}, "not-found", 3],
  [3, "copy(a, ... put(x)", {}, "not-found", 3],
  [8, "other(1)", {}, "not-found", 8],
  [8, "other(1)", { function: "" }, "confirmed", 8],
  [3, undefined, { sink_function: "=" }, "unchecked", 3],
  [3, "copy(a, b, n)", { file: "b.c" }, "unchecked", 3],
])("line %i with %j", (line, excerpt, change, grounding, grounded) => {
  expect(ground(line, excerpt, change)).toMatchObject({ line: grounded, meta: { grounding } });
});

test("a moved finding has its old line, a new id and its code", () => {
  expect(ground(6)).toMatchObject({
    id: "a.c:f:r:1",
    meta: { moved_from: 6, code: { start_line: 1, text: expect.stringMatching(/^void f\(void\) {\n/) } },
  });
});
