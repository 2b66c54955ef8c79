import { codesOf, readJsonLines } from "@tooling/testing";
import { expect, test } from "vitest";
import { traceTaint } from "../trace/index.js";
import { linesMarked, PROGRAMS } from "./programs.test-data.js";

/** Every marked line is found under its rule, and no other line is. */
async function expectMarkedLines(text, rules) {
  const { value, diagnostics } = await traceTaint({ "a.c": text }, { rules });
  const open = linesMarked(text, "EITHER").map(({ line }) => line);
  const faulty = linesMarked(text, "BAD");
  const found = value.findings.filter(({ line }) => !open.includes(line));
  expect(codesOf({ diagnostics })).not.toContain("not-followed");
  expect([...new Set(found.map(({ line }) => line))]).toEqual(faulty.map(({ line }) => line));
  for (const { line, rule } of faulty.filter((each) => each.rule))
    expect(found.filter((each) => each.line === line).flatMap((each) => each.rule_matches.rule_id)).toContain(rule);
}

test.each(PROGRAMS)("$name", ({ text, rules }) => expectMarkedLines(text, rules));

test.each(readJsonLines(new URL("../fixtures/trace.jsonl", import.meta.url)))(
  "$id: $kind",
  async ({ files, rules, expected, either }) => {
    const { value } = await traceTaint(files, { rules });
    const found = value.findings
      .filter((finding) => !either.some(({ file, line }) => file === finding.file && line === finding.line))
      .map(({ file, line, rule_matches }) => ({ file, line, rule: rule_matches.rule_id[0] }));
    expect(found).toEqual(expected);
  },
);

const inMain = (code, before = "") =>
  `${before}\nint main(int argc, char **argv) {\nchar b[16]; int t[8]; unsigned n = atoi(argv[1]);\n${code}\n}`;

test.each([
  ["a check that only logs", 'if (n > 7) puts("large");\nt[n] = 0; // BAD'],
  ["a bound that is one too large", "if (n > 8) return 1;\nt[n] = 0; // BAD"],
  ["a check of a copy", "unsigned m = n;\nif (m > 7) return 1;\nt[n] = 0;"],
  ["a check of another number", "if ((unsigned)atoi(argv[2]) > 7) return 1;\nt[n] = 0; // BAD"],
  ["a bound after a swap of bytes", "if (ntohl(n) > 8) return 1;\nb[ntohl(n)] = 0;\nt[ntohl(n)] = 0; // BAD"],
  ["a bound before a swap of bytes", "if (n > 7) return 1;\nt[ntohl(n)] = 0; // BAD"],
  ["a check that wraps", "if (n * 4 > 8) return 1;\nt[n] = 0; // BAD"],
  ["a check of the low byte", "if ((unsigned char)n > 7) return 1;\nt[n] = 0; // BAD"],
  [
    "a check of a path",
    'if (strstr(argv[2], "..")) return 1;\nunlink(argv[2]);\nstrcpy(b, argv[2]); // BAD\nprintf(argv[2]); // BAD',
  ],
  [
    "a loop over lines",
    "int i = 0;\nwhile (fgets(b, 16, stdin)) // BAD\nt[i++] = 1;\ni = 0;\nwhile (i < 8 && fgets(b, 16, stdin)) t[i++] = 1;",
  ],
  ["a loop over words", 'int i = 0;\nfor (char *p = strtok(argv[2], " "); p; p = strtok(0, " ")) // BAD\nt[i++] = 1;'],
  ["the result of snprintf", 'int i = snprintf(b, 16, "%s", argv[2]);\nwrite(1, b, i); // BAD'],
  ["a constant size that is too large", "read(0, b, 16);\nread(0, b, 512); // BAD\nstrncpy(b, argv[2], 64); // BAD"],
  ["no room for the last zero", "char *p = malloc(strlen(argv[2]));\nstrcpy(p, argv[2]); // BAD"],
  ["the environment", "system(environ[0]); // BAD"],
  ["a clamp", "unsigned m = n;\nif (m > 7) m = 7;\nt[m] = 0;\nt[n] = 0; // BAD"],
  ["MIN and MAX", "int i = n;\nt[MIN(MAX(i, 0), 7)] = 0;\nt[MIN(i, 7)] = 0; // BAD"],
  ["a flag", "int ok = 0;\nif (n < 8) ok = 1;\nif (ok) t[n] = 0;\nif (!ok) t[n] = 0; // BAD"],
  ["a case", "switch (n) {\ncase 1: case 2: t[n] = 0; break;\ndefault: t[n] = 0; // BAD\n}"],
  ["a jump past the check", "if (argc) goto use;\nif (n > 7) return 1;\nuse: t[n] = 0; // BAD"],
  ["a value that comes round a loop", "unsigned m = 0;\nwhile (argc--) {\nt[m] = 0; // BAD\nm = n;\n}"],
  ["an assertion", "assert(n < 8);\nt[n] = 0;"],
  ["a check in one branch of an #if", "#ifdef CHECK\nif (n > 7) return 1;\n#endif\nt[n] = 0; // BAD"],
  [
    "a hard check of other data that the same #if sets",
    `unsigned x, y; int got;
#ifdef POSIX
got = read(0, t, 32); read(0, &x, 4); read(0, &y, 4);
#else
got = recv(0, t, 32, 0); recv(0, &x, 4, 0); recv(0, &y, 4, 0);
#endif
if (got < 16 || (x * x ^ y * y) % 1000003 != (x >> 7) * y + 12345) return 1;
memcpy(b, t, got); // BAD`,
  ],
  ["an #if inside a statement", "if (argc\n#ifdef X\n&& t[n] // BAD\n#else\n&& t[n + 1] // BAD\n#endif\n) return 1;"],
  ["an #if 0", "#if 0\nt[n] = 0;\n#else\nb[n] = 0; // BAD\n#endif"],
  ["a call over several lines", "memcpy(b, // BAD\nargv[1],\nn);"],
  ["an array of an untrusted length", "char own[n];\nmemset(own, 0, n);\nmemset(b, 0, n); // BAD"],
  ["a list of allowed characters", 'if (strspn(argv[2], "abc") != strlen(argv[2])) return 1;\nsystem(argv[2]);'],
  ["a search for a line break", "if (strchr(argv[2], '\\n')) return 1;\nsystem(argv[2]); // BAD"],
  ["a check of a string's end", "if (strlen(argv[2] + 20) > 15) return 1;\nstrcpy(b, argv[2]); // BAD"],
  ["values that look like casts", "t[(n * (n)) & 7] = 0;\nt[(t[0]) & 7] = 0;\nt[(atoi(argv[2])) - 1] = 0; // BAD"],
  ["the digits of a number", 'if (n < 256) sprintf(b, "%d.%d.%d.%d", n, n, n, n);\nsprintf(b, "%u.%u", n, n); // BAD'],
  [
    "two constants of a missing header",
    "put(t, MODE_READ, n);",
    "void put(int *t, int mode, unsigned n) { if (mode == MODE_WRITE) t[n] = 0; }",
  ],
  [
    "classes of characters",
    "char all[26]; int c = getchar();\nif (islower(c)) all[c - 'a'] = all[toupper(c) - 'A'];\nif (isalpha(c)) all[c - 'a'] = 0; // BAD",
  ],
  ["one number, read twice", "char *end;\nif (strtoul(argv[2], &end, 10) < 8) t[strtoul(argv[2], 0, 10)] = 0;"],
  ["a run of characters", 'scanf("%16c", b);\nscanf("%17c", b); // BAD'],
  [
    "a negative number as unsigned",
    'char own[8]; int c = getchar();\nsprintf(own, "%d", -c);\nsprintf(own, "%u", -c); // BAD',
  ],
  [
    "a loop of partial writes",
    "long got = read(0, b, 16);\nfor (long sent = 0; sent < got; ) { long m = write(1, b + sent, got - sent); if (m < 0) break; sent += m; }",
  ],
  ["a call that looks like a declaration", "free(malloc(n * n)); // BAD integer_overflow"],
  ["a call after an unknown macro", "LOCK_ALL\nsystem(argv[1]); // BAD"],
  ["a macro that checks", "CHECK(n < 8);\nt[n] = 0;", "#define CHECK(c) do { if (!(c)) return 1; } while (0)"],
  ["a macro that pastes a name", "STR(cpy)(b, argv[1]); // BAD", "#define STR(f) str##f"],
  ["a macro in brackets", "t[LAST(n)] = 0; // BAD", "#define LAST(x) ((x) - 1)"],
  ["a function that never returns", "if (n > 7) die();\nt[n] = 0;", "static void die(void) { exit(1); }"],
  [
    "an error code through one exit",
    "if (check(n) < 0) return 1;\nt[n] = 0;",
    "int check(unsigned x) { int rc = 0; if (x > 7) { rc = -1; goto out; } out: return rc; }",
  ],
  ["an error code that is not looked at", "check(n);\nt[n] = 0; // BAD", "int check(unsigned x) { return x > 7; }"],
  [
    "a bound that is too large for the callee's buffer",
    "if (n < 64) put(n);",
    "void put(unsigned x) { char own[8];\nmemset(own, 0, x); // BAD\n}",
  ],
  ["old-style parameters", "say(argv[1]);", "say(s) char *s; {\nprintf(s); // BAD\n}"],
  [
    "recursion that swaps its arguments",
    'ping("a", argv[1]);',
    "void pong(char *x, char *y) { ping(y, x); }\nvoid ping(char *x, char *y) {\nsystem(x); // BAD\nif (*y) pong(x, y); }",
  ],
  ["a function that a macro defines", "", 'HANDLER(get) {\nsystem(getenv("X")); // BAD\n}'],
])("%s", (_, code, before) => expectMarkedLines(inMain(code, before), "c"));

test("a finding has the path of its data, its chain and a confidence", async () => {
  const files = {
    "main.c": 'int main(int argc, char **argv) {\n  char *name = getenv("USER");\n  greet(name);\n}',
    "greet.c": "void greet(const char *who) {\n  char line[80];\n  strncpy(line, who, 79);\n  printf(line);\n}",
  };
  const { value, diagnostics } = await traceTaint(files);
  expect(diagnostics).toEqual([]);
  expect(value.counts).toEqual({ files: 2, functions: 2, followed: 2 });
  expect(value.findings).toMatchObject([
    { file: "greet.c", line: 4, function: "greet", chain: ["main", "greet"], meta: { confidence: "high" } },
  ]);
  expect(value.findings[0].meta.data_path.map(({ file, line, note }) => `${file}:${line} ${note}`)).toEqual([
    "main.c:2 getenv gives untrusted data",
    "main.c:3 it is passed to greet",
    "greet.c:3 strncpy puts it in line",
    "greet.c:4 it is used here",
  ]);
});

test("a literal that the application holds has low confidence, and a message is not reported", async () => {
  const text = `void f(TEE_Param p[4]) {
    char salt[] = "x7Gq2"; char hi[] = "Hello, world";
    if (p[0].memref.size >= 5) TEE_MemMove(p[0].memref.buffer, salt, 5);
    if (p[1].memref.size >= 5) TEE_MemMove(p[1].memref.buffer, hi, 5);
  }`;
  const { value } = await traceTaint({ "a.c": text });
  expect(value.findings.map(({ line, meta }) => [line, meta.confidence])).toEqual([[3, "low"]]);
});

test.each(["sanitizers", "cleaners"])("rules of one's own add sources, sinks and %s", (key) =>
  expectMarkedLines(
    `char *quote(char *s) { return s; }
    void on_packet(char *packet) {
      char row[64];
      run_sql(db, packet); // BAD injection
      run_sql(db, quote(packet));
      fetch_row(row);
      system(row); // BAD injection
    }
    void test(void) { on_packet("x"); }`,
    {
      extends: "c",
      sources: [
        { function: "on_packet", parameter: 0, holds: "data" },
        { call: "fetch_*", into: 0 },
      ],
      sinks: [{ call: "run_sql", argument: 1, rule: "injection" }],
      [key]: [{ call: "quote" }],
    },
  ),
);

test.each([
  ["rust", undefined],
  [{ sink: [] }, []],
  [{ sinks: [{ call: "f", argument: -1, rule: "r" }] }, ["sinks", 0, "argument"]],
  [{ sinks: [{ call: "f", argument: 0 }] }, ["sinks", 0]],
  [{ sources: [{ function: "f", holds: "data" }] }, ["sources", 0]],
])("the rules %j are refused", async (rules, path) => {
  const { ok, diagnostics } = await traceTaint({}, { rules });
  expect([ok, diagnostics[0].code, diagnostics[0].path]).toEqual([false, "invalid-rules", path]);
});

const FAULTY = 'void other(void) { system(getenv("X")); }\n';

test.each([
  ["a body that does not parse", "void f(void) {\n int = = 3; }", "not-followed", 2],
  ["a body that nests too deep", `void f(void) { x = ${"(".repeat(500)}1${")".repeat(500)}; }`, "not-followed", 1],
  [
    "macros that grow without end",
    `${Array.from({ length: 30 }, (_, i) => `#define M${i} M${i + 1} + M${i + 1}\n`).join("")}void f(void) { x = M0; }`,
    "not-followed",
    31,
  ],
  ["a comment that never ends", "/* void f(void) {}", "file-not-followed", 1],
  [
    "a name that macros paste to any length",
    `#define P(a) a##a\n#define D(a) P(a)\nvoid f(void) { ${"D(".repeat(40)}x${")".repeat(40)}; }`,
    "not-followed",
    3,
  ],
  ["an unknown length", "void f(void) {\n char own[MOST]; }", "unknown-macro", 2],
  ["an unknown macro", "void f(void) {\n LOCK_ALL\n g(); }", "unknown-macro", 2],
  ["an unknown function", 'void f(void) {\n handle(getenv("X")); }', "unknown-call", 2],
  ["an unknown pointer", 'void f(void (*run)(char *)) {\n run(getenv("X")); }', "unknown-call", 2],
])("%s is named, and the other file is still traced", async (_, text, code, line) => {
  const { value, diagnostics } = await traceTaint({ "a.c": text, "b.c": FAULTY });
  expect(diagnostics).toMatchObject([{ code, file: "a.c", line }]);
  expect(value.findings.map(({ file }) => file)).toEqual(["b.c"]);
});

test("code that no untrusted data enters is no clean result", async () => {
  expect(codesOf(await traceTaint({ "a.c": "void f(char *s) { system(s); }" }))).toEqual(["no-source"]);
});

test("a large recursion is analysed coarsely, says so, and still gives its finding", async () => {
  const cycle = Array.from(
    { length: 6 },
    (_, i) => `void f${i}(struct job *j) { if (j->more) f${(i + 1) % 6}(j); ${i === 3 ? "system(j->text);" : ""} }`,
  );
  const text = `struct job { int more; char *text; };\n${cycle.join("\n")}\nint main(int n, char **v) { struct job j; j.text = v[1]; f0(&j); }`;
  const result = await traceTaint({ "a.c": text });
  expect(codesOf(result)).toContain("simplified");
  expect(result.value.findings.map(({ line }) => line)).toEqual([5]);
});

test("a program that the chosen rules do not fit is named", async () => {
  const both = await traceTaint({
    "ta.c": "void f(TEE_Param *p) {}",
    "host.c": "int main(int n, char **v) { system(v[1]); }",
  });
  expect(both.diagnostics).toMatchObject([{ code: "other-rules", file: "host.c" }]);
});

test("in a trusted application: a size behind a pointer, a memref's end, and a public key", () =>
  expectMarkedLines(
    `void f(TEE_Param p[4]) {
      uint8_t own[16], *out = p[1].memref.buffer;
      uint32_t n = p[0].memref.size;
      TEE_CipherUpdate(op, p[0].memref.buffer, n, own, &n); // BAD weak_input_validation
      TEE_GetObjectBufferAttribute(o, TEE_ATTR_RSA_MODULUS, out, &p[1].memref.size);
      out[p[1].memref.size] = 0; // BAD weak_input_validation
    }`,
    "optee",
  ));

const findingsIn = async (text) => (await traceTaint({ "a.c": text })).value.findings;

test("a library's bytes are untrusted, and a short read stands at the caller of a shared reader", async () => {
  const result = await traceTaint({
    "a.c": `static int get16(const unsigned char *p) { return p[0] << 8 | p[1]; }
      int parse(const unsigned char *data, size_t size) {
        if (size < 3) return -1;
        int kind = get16(data);
        return kind + get16(data + 2);
      }`,
  });
  expect(codesOf(result)).toEqual(["library-assumed"]);
  expect(result.value.findings).toMatchObject([
    {
      line: 5,
      message: "With size = 3 this reads 2 bytes at offset 2 of data, which has 3.",
      meta: { confidence: "high" },
    },
  ]);
});

test("a library function is known through a table, also one that another branch defines again", async () => {
  const table = (name) =>
    `static struct call { char *name; void (*run)(void); } calls[] = { { "a", close }, { "b", ${name} } };`;
  const text = `#if UNIX\n${table("read")}\n#else\n${table("ReadFile")}\n#endif
    int main(void) { char t[8]; unsigned n; ((int (*)(int, void *, size_t)) calls[1].run)(0, &n, 4); t[n] = 0; }`;
  expect(await findingsIn(text)).toMatchObject([{ line: 6, meta: { confidence: "high" } }]);
});

test("an array of a length that is not known does not take that of its initial value", async () => {
  expect(await findingsIn(inMain("char own[MOST] = { 0 };\nif (n < 4) own[n] = 1;"))).not.toMatchObject([
    { meta: { confidence: "high" } },
  ]);
});

test("a size that rests on a constant of a missing header gives no values to be sure of", async () => {
  const findings = await findingsIn(inMain("char own[MIN(1024, STACK / 2)];\nread(0, own, n & 255);"));
  expect(findings.map(({ meta }) => meta.confidence)).toEqual(["low"]);
});

test("in a large program, numbers are followed near the sources, and it says so", async () => {
  const far = Array.from({ length: 1100 }, (_, i) => `void far${i}(void) {}`).join("\n");
  const result = await traceTaint({ "a.c": inMain("t[n] = 0;", far) });
  expect([codesOf(result), result.value.findings.length]).toEqual([["large-program"], 1]);
});

test("a text that matched a fixed one gives no values to be sure of", async () => {
  const levelAfter = async (check) =>
    (await findingsIn(inMain(`if (${check}) strcpy(b, argv[2]);`)))[0].meta.confidence;
  expect([await levelAfter('!memcmp(argv[2], "abc", 4)'), await levelAfter('memcmp(argv[2], "abc", 4)')]).toEqual([
    "medium",
    "high",
  ]);
});

test("of many stores to a global, the one with no check counts", async () => {
  const checked = [1, 2, 3, 4]
    .map((i) => `void set${i}(void) { unsigned n; read(0, &n, 4); if (n < 8) at = n; }`)
    .join("\n");
  const text = `unsigned at; char t[8];\nvoid use(void) { t[at] = 0; }\n${checked}\nvoid last(void) { unsigned n; read(0, &n, 4); at = n; }`;
  expect(await findingsIn(text)).toMatchObject([{ line: 2 }]);
});

test("a default does not hide what a header may define", async () => {
  const text = `#include "config.h"\n#ifndef ON\n#define ON 0\n#endif\n${inMain("#if ON\nt[n] = 0;\n#endif")}`;
  expect((await traceTaint({ "config.h": "#define ON 1", "a.c": text })).value.findings).toHaveLength(1);
});

test("a file name from a list is medium where the program's user can name one too", async () => {
  const levelWith = async (name) =>
    (await findingsIn(inMain(`fgets(b, 16, stdin);\nfopen(${name}, "r");`)))[0].meta.confidence;
  expect([await levelWith("b"), await levelWith("argc ? b : argv[2]")]).toEqual(["high", "medium"]);
});

test("a finding names the array whose index is wrong", async () => {
  const code =
    "struct { int score, marks[4]; } room[8];\nroom[n].score = 0;\nroom[n].marks[argc & 3] = 0;\nroom[n & 7].marks[n] = 0;";
  expect((await findingsIn(inMain(code))).map((each) => each.sink_function)).toEqual(["room[]", "room[]", "marks[]"]);
});

test.each([
  ["in a declaration", "void f(void) {\n bits_t bit_decl(seen, 9) = { 0 }; }", "bit_decl may be a macro"],
  ["between strings", "void f(void) {\n int a[] = { 1 ROWS(2) 3 }; }", "ROWS may be a macro"],
  ["C++", "void f(void *p) {\n int *q = static_cast<int *>(p); }", "it is C++"],
])("a body that does not parse names the cause: %s", async (_, text, words) => {
  const { diagnostics } = await traceTaint({ "a.c": text, "b.c": FAULTY });
  expect(diagnostics).toMatchObject([{ code: "not-followed", line: 2, message: expect.stringContaining(words) }]);
});

test("every diagnostic ends with what the user can do", async () => {
  const cycle = Array.from({ length: 6 }, (_, i) => `void f${i}(struct job *j) { f${(i + 1) % 6}(j); }`).join("\n");
  const programs = [
    { "a.c": `void a(void) { int = = 3; }\nvoid b(void) { LOCK(); // kit-ignore\n} // kit-ignore x: y\n/*` },
    { "a.c": 'void f(void) { handle(getenv("X"));\n#if A\n int = = 3;\n#else\n g();\n#endif\n}' },
    { "a.c": "int parse(const char *data, size_t size) { return 0; }" },
    { "a.c": "void f(TEE_Param *p) {}\nint main(void) {}" },
    { "a.c": `struct job { char *text; };\n${cycle}` },
  ];
  const told = new Map();
  for (const files of programs)
    for (const { code, message } of (await traceTaint(files)).diagnostics) told.set(code, message);
  expect(told.size).toBeGreaterThanOrEqual(11);
  const remedy = /\. (?:Add|Choose|Correct|Name|Remove|Review|Scan|Write|Rules of your own can) [^.]*(?:\.\S[^.]*)*\.$/;
  expect([...told].filter(([, message]) => !remedy.test(message))).toEqual([]);
});
