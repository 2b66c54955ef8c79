// Random programs with one access, written in C and in JavaScript. Their input is two bytes, so running the twin on
// all inputs tells the truth.
import { codesOf, runsOf } from "@tooling/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { traceTaint } from "../../trace/index.js";

const CASTS = {
  "unsigned char": (js) => `(${js} & 255)`,
  "signed char": (js) => `(${js} << 24 >> 24)`,
  "unsigned short": (js) => `(${js} & 65535)`,
  int: (js) => `(${js} | 0)`,
  unsigned: (js) => `(${js} >>> 0)`,
};
const TYPES = { x: "unsigned", y: "int", z: "unsigned char", "s.n": "unsigned short" };
const cast = (type, { c, js }) => ({ c: `(${type}) ${c}`, js: CASTS[type](js), isUnsigned: type === "unsigned" });
const variable = (name) => ({ c: name, js: name, isUnsigned: TYPES[name] === "unsigned" });
const constant = (value) => ({ c: `${value}`, js: `${value}`, isUnsigned: false });

function binary(operator, a, b) {
  const isUnsigned = a.isUnsigned || (b.isUnsigned && !/<<|>>/.test(operator));
  const fit = CASTS[isUnsigned ? "unsigned" : "int"];
  const [x, y] = [fit(a.js), fit(b.js)];
  const c = `(${a.c} ${operator} ${b.c})`;
  if (/^(?:[<>]=?|[=!]=)$/.test(operator)) return { c, js: `Number(${x} ${operator} ${y})`, isUnsigned: false };
  const js =
    operator === "*" ? `Math.imul(${x}, ${y})` : `(${x} ${isUnsigned && operator === ">>" ? ">>>" : operator} ${y})`;
  return { c, js: fit(js), isUnsigned };
}

const name = fc.constantFrom(...Object.keys(TYPES));
const small = fc.constantFrom(1, 2, 3, 4, 7, 8, 15, 16, 17, 31).map(constant);
const { value, condition } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    { weight: 4, arbitrary: name.map(variable) },
    fc
      .tuple(fc.constantFrom("+", "-", "*", "/", "%", "&", "|", "<<", ">>"), tie("value"), small)
      .map((parts) => binary(...parts)),
    fc.tuple(fc.constantFrom("+", "-", "*"), tie("value"), tie("value")).map((parts) => binary(...parts)),
    fc.tuple(fc.constantFrom(...Object.keys(CASTS)), tie("value")).map((parts) => cast(...parts)),
    tie("value").map(({ c, js }) => ({ c: `clamp(${c})`, js: `Math.min(${js} | 0, 15)`, isUnsigned: false })),
  ),
  condition: fc
    .tuple(fc.constantFrom("<", "<=", ">", ">=", "==", "!="), tie("value"), fc.oneof(small, small, tie("value")))
    .map((parts) => binary(...parts)),
}));

const joined = (statements) => ({
  c: statements.map(({ c }) => c).join("\n"),
  js: statements.map(({ js }) => js).join("\n"),
});
const inIf = (test, yes, no) => ({
  c: `if (${test.c}) {\n${yes.c}\n} else {\n${no.c}\n}`,
  js: `if (${test.js}) {${yes.js}} else {${no.js}}`,
});
const inLoop = (times, body) => ({
  c: `for (int i = 0, n = ${times.c} & 3; i < n; i++) {\n${body.c}\n}`,
  js: `for (let i = 0, n = ${times.js} & 3; i < n; i++) {${body.js}}`,
});
const { block } = fc.letrec((tie) => ({
  block: fc.array(tie("statement"), { maxLength: 3 }).map(joined),
  statement: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(name, value).map(([to, { c, js }]) => ({ c: `${to} = ${c};`, js: `${to} = ${CASTS[TYPES[to]](js)};` })),
    condition.map(({ c, js }) => ({ c: `if (${c}) return 0;`, js: `if (${js}) return;` })),
    value.map(({ c, js }) => ({
      c: `if (keep(&s, ${c}) < 0) return 0;`,
      js: `if (${js} >>> 0 > 12) return; s.n = ${js};`,
    })),
    fc.tuple(condition, tie("block"), tie("block")).map((parts) => inIf(...parts)),
    fc.tuple(value, tie("block")).map((parts) => inLoop(...parts)),
  ),
}));
const access = fc.oneof(
  value.map(({ c, js }) => ({ c: `t[${c}] = 0;`, js: `use(${js}, 1);` })),
  value.map(({ c, js }) => ({ c: `put(t + 2, ${c});`, js: `use(2 + (${js} | 0), 1);` })),
  fc
    .tuple(value, value)
    .map(([at, n]) => ({ c: `memset(t + ${at.c}, 0, (unsigned) ${n.c});`, js: `use(${at.js}, ${n.js} >>> 0);` })),
);
const placed = fc.oneof(
  access,
  fc.tuple(condition, access).map(([test, yes]) => inIf(test, yes, joined([]))),
  fc.tuple(value, access, block).map(([times, ...body]) => inLoop(times, joined(body))),
);

const inC = (code) => `struct box { char kind; unsigned short n; };
static int clamp(int n) { return n > 15 ? 15 : n; }
static int keep(struct box *to, unsigned n) { if (n > 12) return -1; to->n = n; return 0; }
static void put(char *to, int at) { to[at] = 0; }
int main(void) {
unsigned char a, b; read(0, &a, 1); read(0, &b, 1);
char t[16]; unsigned x = a; int y = b - 8; unsigned char z = b; struct box s; s.n = a;
${code}
}`;

/** The inputs that overrun, and whether the input has a say in the first access. */
function truthOf(js) {
  const run = new Function("a", "b", "use", `let x = a, y = b - 8, z = b; const s = { n: a };\n${js}`);
  const [overruns, firsts] = [[], new Set()];
  for (let input = 0; input < 2 ** 16; input++) {
    let count = 0;
    run(input >> 8, input & 255, (offset, length) => {
      if (count++ === 0 && firsts.size < 2) firsts.add(`${offset} ${length}`);
      if (length > 0 && (offset < 0 || offset + length > 16)) overruns.push({ a: input >> 8, b: input & 255 });
    });
  }
  return { overruns, isDecided: firsts.size > 1 };
}

test("an overrun is found, and the values of a high finding overrun when they are run", async () => {
  const seen = { faulty: 0, high: 0, safe: 0, cleared: 0 };
  await fc.assert(
    fc.asyncProperty(fc.tuple(block, placed).map(joined), async ({ c, js }) => {
      const { overruns, isDecided } = truthOf(js);
      const result = await traceTaint({ "a.c": inC(c) });
      const [finding] = result.value.findings;
      if (overruns.length > 0 && isDecided && !codesOf(result).includes("simplified")) expect(finding).toBeDefined();
      seen[overruns.length > 0 ? "faulty" : "safe"]++;
      seen.cleared += overruns.length === 0 && !finding;
      if (finding?.meta.confidence !== "high") return;
      seen.high++;
      const values = [...finding.message.matchAll(/\b([ab]) = (\d+)/g)];
      expect(
        overruns.some((input) => values.every(([, key, given]) => input[key] === Number(given))),
        finding.message,
      ).toBe(true);
    }),
    { numRuns: runsOf(150) },
  );
  expect(seen.high / seen.faulty).toBeGreaterThan(0.8);
  expect(seen.cleared / seen.safe).toBeGreaterThan(0.8);
}, 600_000);
