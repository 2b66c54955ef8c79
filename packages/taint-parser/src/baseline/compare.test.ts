import { expect, test } from "vitest";
import { analysisOfTrace, traceTaint } from "../trace/index.js";
import { compareWith } from "./compare.js";

const BEFORE = `void run(char *command) { system(command); }
void put(unsigned at) {
  char room[8];
  room[at] = 0;
}
void pass(char *text) { run(text); }
int main(int argc, char **argv) {
  char name[16], other[16];
  strcpy(name, argv[1]);
  pass(argv[2]);
  put(atoi(argv[3]));
  /* more */
}`;

const scanned = async (text, file = "a.c") => {
  const { value, diagnostics } = await traceTaint({ [file]: text });
  return analysisOfTrace({ ...value, diagnostics });
};
async function newSinks(baseline, text, { least = "low", file = "a.c" } = {}) {
  const { findings } = compareWith(
    baseline,
    await scanned(text, file),
    (path) => (path === file ? text : undefined),
    least,
  );
  expect(findings.length).toBeGreaterThan(0);
  return findings.filter(({ meta }) => meta.baseline !== "known").map((each) => each.sink_function);
}
const asReleased = (analysis) => ({
  ...analysis,
  findings: analysis.findings.map(({ meta: { origins, statement, ...meta }, ...rest }) => ({ ...rest, meta })),
});
const more = (code) => BEFORE.replace("/* more */", code);

test.each([
  ["a comment on the line", BEFORE.replace("argv[1]);", "/* it's ( */ argv[1]); // a note")],
  ["a wrapped call", BEFORE.replace("strcpy(name, ", "strcpy (\n\tname,\n\t")],
  ["a line of its own", BEFORE.replace("{ system(command); }", "\n{\n  system(command);\n}")],
  ["a cast", BEFORE.replace("strcpy(name", "strcpy((char *) name")],
  ["a result that is kept", BEFORE.replace("{ system(", "{ int status = system(")],
  [
    "code that is moved into a function",
    BEFORE.replace("int main", "void set(char *s) { put(atoi(s)); }\nint main").replace(
      "put(atoi(argv[3]))",
      "set(argv[3])",
    ),
  ],
  ["CRLF", BEFORE.replaceAll("\n", "\r\n")],
  ["renamed locals", BEFORE.replace(/\b(?:name|room|at|command|argv)\b/g, "my_$&")],
  ["a renamed function", BEFORE.replaceAll("put(", "set(")],
  [
    "a call in between",
    BEFORE.replace("void pass(char *text) { run", "void go(char *t) { run(t); }\nvoid pass(char *text) { go"),
  ],
  ["a caller that checks", more("unsigned n = atoi(argv[4]);\nif (n < 8) put(n);")],
  ["a caller with a literal", more('run("ls");')],
])("%s makes nothing new, also for a baseline that has no statements", async (_, text) => {
  const baseline = await scanned(BEFORE);
  expect([await newSinks(baseline, text), await newSinks(asReleased(baseline), text)]).toEqual([[], []]);
});

test("a file may move", async () => {
  expect(await newSinks(await scanned(BEFORE), BEFORE, { file: "src/b.c" })).toEqual([]);
});

test.each([
  ["the same line again", more("strcpy(name, argv[1]);"), "strcpy"],
  ["another argument in its place", BEFORE.replace("argv[1]", "argv[5]"), "strcpy"],
  [
    "a like line after a fix",
    BEFORE.replace(
      "strcpy(name, argv[1]);",
      "if (strlen(argv[1]) < 16) strcpy(name, argv[1]);\nstrcpy(name + 1, argv[1]);",
    ),
    "strcpy",
  ],
  ["another buffer in its place", BEFORE.replace("strcpy(name", "strcpy(other"), "strcpy"],
  ["other text for a wrapper", more('run(getenv("X"));'), "system"],
  ["one more argument for it", more("pass(argv[4]);"), "system"],
  ["other text in place of the old", BEFORE.replace("pass(argv[2])", 'pass(getenv("X"))'), "system"],
  [
    "another caller on the way",
    BEFORE.replace("void pass(char *text) {", "void too(char *t) { run(t); }\nvoid pass(char *text) { too(text);"),
    "system",
  ],
  [
    "a new caller in place of the old",
    BEFORE.replace("run(text); }", 'run("ls"); }\nvoid ping(char *host) { run(host); }').replace(
      "/* more */",
      "ping(argv[4]);",
    ),
    "system",
  ],
  ["another number", more("put(getchar());"), "room[]"],
  ["one more number of the same source", more("put(atoi(argv[4]));"), "room[]"],
])("%s is new", async (_, text, sink) => {
  expect(await newSinks(await scanned(BEFORE), text)).toEqual([sink]);
});

test("a finding is new when its comment goes, and another is not for one that comes silenced", async () => {
  const silenced = "strcpy(name, argv[1]); // kit-ignore buffer_overflow: short";
  expect(await newSinks(await scanned(BEFORE.replace("strcpy(name, argv[1]);", silenced)), BEFORE)).toEqual(["strcpy"]);
  const text = BEFORE.replace("  strcpy", `  ${silenced}\n  strcpy`);
  const { findings } = compareWith(await scanned(BEFORE), await scanned(text), () => text, "low");
  expect(findings.filter(({ meta }) => !meta.suppression && meta.baseline === "new")).toEqual([]);
});

test("a guess that becomes sure is new under --min-confidence", async () => {
  const program = (name) =>
    `int main(int n, char **v) { char b[9]; fgets(b, 9, stdin); char *p = ${name};\nunlink(p); }`;
  expect(await newSinks(await scanned(program("v[1]")), program("b"), { least: "high" })).toEqual(["unlink"]);
});

test("code that was not followed stays known in other words", async () => {
  const analysis = await scanned("void f(void) { int = = 3; }");
  const old = {
    findings: [],
    diagnostics: [{ code: "not-followed", file: "a.c", message: "f was not followed: no." }],
  };
  expect(compareWith(old, analysis, () => undefined, "low").diagnostics[0]).toMatchObject({
    code: "not-followed",
    severity: "warning",
  });
});

const withRun = (code, comment = "") =>
  `void run(char *c) { system(c); ${comment}\n}\nint main(int n, char **v) { struct { char a[9], b[4]; } s; char c[99];\n${code}\nputs(s.a); }`;

test.each([
  ["two calls that get a line each", "if (n) run(v[1]); else run(v[2]);", "if (n)\nrun(v[1]);\nelse\nrun(v[2]);", []],
  ["another member", "strcpy(s.a, v[1]);", "strcpy(s.b, v[1]);", ["strcpy"]],
  [
    "one more argument in a command",
    'snprintf(c, 99, "%s", v[1]); run(c);',
    'snprintf(c, 99, "%s %s", v[1], v[2]); run(c);',
    ["system"],
  ],
])("%s", async (_, before, after, sinks) => {
  expect(await newSinks(await scanned(withRun(before)), withRun(after))).toEqual(sinks);
});

test("a comment does not silence data that came after it", async () => {
  const [before, after] = ["run(v[1]);", "run(v[1]); fgets(c, 99, stdin); run(c);"].map((code) =>
    withRun(code, "// kit-ignore injection: ours"),
  );
  const silencedAfter = async (old) =>
    compareWith(await scanned(old), await scanned(after), () => after, "high").findings[0].meta.suppression;
  expect([await silencedAfter(before), await silencedAfter(withRun("run(v[1]);"))]).toEqual([
    undefined,
    { line: 1, reason: "ours" },
  ]);
});
