import fc from "fast-check";
import { expect, test } from "vitest";
import { traceTaint } from "../trace/index.js";
import { tokenize } from "./parse/tokens.js";
import { PROGRAMS } from "./programs.test-data.js";
import { splitStatements } from "./statements.js";

const pathIn = async (text) =>
  (await traceTaint({ "a.c": text })).value.findings[0].meta.data_path.map(({ note, code }) => `${note} | ${code}`);

test.each([
  ["after its line", 'memcpy(b, // a ( in a comment\n  ")",\n  n);', 'memcpy(b, // a ( in a comment ")", n);'],
  ["before its line", 'printf("%d %d",\n  1,\n  b[n]);', 'printf("%d %d", 1, b[n]);'],
  ["of a condition, without the body", "if (argc &&\n  b[n])\n  exit(1);", "if (argc && b[n])"],
])("a step shows its whole statement: %s", async (_, code, shown) => {
  const path = await pathIn(`int main(int argc, char **argv) {\nchar b[16]; unsigned n = atoi(argv[1]);\n${code}\n}`);
  expect(path.at(-1)).toBe(`it is used here | ${shown}`);
});

test("a path leaves out the assignments of other data", async () => {
  const path = await pathIn(`void put(char *to, int at) {
    char *start = to;
    int index = at;
    start[index] = 0; }
  int main(int argc, char **argv) {
    char own[8];
    char *room = own;
    int n = atoi(argv[1]);
    put(room, n); }`);
  expect(path.map((step) => step.split(" | ")[0])).toEqual([
    "argv holds untrusted strings",
    "it goes into n",
    "it is passed to put",
    "it goes into index",
    "it is used here",
  ]);
});

test("a store stands at its assignment, though a caller made it last", async () => {
  const path = await pathIn(`struct job { char *text; } the;
    void fill(struct job *j) {
      char *given = getenv("X");
      j->text = given; }
    void start(void) { fill(&the); }
    void run(void) { system(the.text); }`);
  expect(path.slice(-2)).toEqual([
    "it is stored in text, and read in a later call | j->text = given; }",
    "it is used here | void run(void) { system(the.text); }",
  ]);
});

test("the way of shared memory has each call", async () => {
  const path = await pathIn(`int same(void *a) { return TEE_MemCompare(a, pin, 4); }
    int check(TEE_Param *p) { return same(p[0].memref.buffer); }
    int enter(TEE_Param p[4]) { return check(p); }`);
  expect(path.slice(1).map((step) => step.split(" | ")[0])).toEqual([
    "it is passed to check",
    "it is passed to same",
    "it is used here",
  ]);
});

test("no path of the sample programs jumps untold, or names a store that its code lacks", async () => {
  const faults = [];
  for (const { text, rules } of PROGRAMS.filter((_, index) => index % 4 === 0))
    for (const { data_path: path } of (await traceTaint({ "a.c": text }, { rules })).value.findings.map((f) => f.meta))
      for (const [index, step] of path.entries()) {
        const before = path[index - 1] ?? step;
        const isTold = /passed to|later call/.test(before.note) || /back from|left out/.test(step.note);
        const kept = /kept in (?!memory)(\w+)/.exec(step.note)?.[1] ?? "";
        if ((before.function !== step.function && !isTold) || !step.code.includes(kept)) faults.push(step);
      }
  expect(faults).toEqual([]);
}, 60_000);

test("statements hold every token but braces, in order", () => {
  const words = fc.constantFrom(..."if for else case a = ( ) { } [ ] ; : , 1".split(" "));
  const spelled = (tokens) => tokens.map(({ text }) => text).filter((text) => !"{}".includes(text));
  fc.assert(
    fc.property(fc.array(words), (all) => {
      const tokens = tokenize(all.join(" "));
      expect(spelled(splitStatements(tokens).flat())).toEqual(spelled(tokens));
    }),
  );
});
