import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { commandOf, scratch } from "@tooling/testing";
import { callCommand } from "@tooling/testing/call-command";
import { completion, send, startModelServer } from "@tooling/testing/model-server";
import { expect, test, vi } from "vitest";
import { confirmAll } from "../model/review/question.js";

const GREET = "void greet(char *who) {\n  printf(who);\n}\n";
const MAIN = "int main(int n, char **v) {\n  greet(v[1]);\n  system(v[2]);\n}\n";
const BROKEN = "void broken(void) { int = = 3; }\n";
const project = (more = {}) => scratch({ "app/greet.c": GREET, "app/main.c": MAIN, ...more });
const scan = (cwd, ...args) => callCommand("taint-parser", ["scan", "app", ...args], { cwd });

test("it lists findings, writes their paths, and fails on them only when asked", async () => {
  const cwd = project();
  const { status, stdout } = await scan(cwd, "--out", "r.sarif", "--out", "r.html");
  expect([status, stdout.split("\n")[0]]).toEqual([
    0,
    "greet.c:2 format_string Untrusted text is the format of printf. (high confidence)",
  ]);
  const [run] = JSON.parse(readFileSync(join(cwd, "r.sarif"), "utf8")).runs;
  const steps = run.results[0].codeFlows[0].threadFlows[0].locations.map(({ location }) => location.physicalLocation);
  expect(steps.map(({ artifactLocation, region }) => `${artifactLocation.uri}:${region.startLine}`)).toEqual([
    "app/main.c:1",
    "app/main.c:2",
    "app/greet.c:2",
  ]);
  expect(readFileSync(join(cwd, "r.html"), "utf8")).toMatch(/it is passed to greet.*<samp>greet\(v\[1\]\);/);
  expect((await scan(cwd, "--fail-on", "finding")).status).toBe(1);
});

test("with a baseline, moved findings and old gaps pass, and new ones fail", async () => {
  const cwd = project({ "app/old.c": BROKEN });
  expect((await scan(cwd, "--out", "base.json")).status).toBe(1);
  const check = (file, content) => {
    writeFileSync(join(cwd, "app", file), content);
    return scan(cwd, "--baseline", "base.json", "--fail-on", "finding");
  };
  expect(await check("greet.c", `\r\n\r\n${GREET.replace("  ", "\t")}`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("baseline: 0."),
  });
  expect(await check("greet.c", GREET.replace("}", "  printf(who);\n}"))).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/greet.c:3 .*\(new;/),
  });
  expect((await check("greet.c", GREET + BROKEN)).status).toBe(1);
});

test.each([
  ["clean code", "int main(int n, char **v) { puts(v[1]); }", 0, "good"],
  ["a body that does not parse", `int main(int n, char **v) { puts(v[1]); }\n${BROKEN}`, 1, "unsure"],
  ["an unknown macro", "int main(int n, char **v) { RUN(v[1]); }", 0, "unsure"],
  ["code with no source", "void f(char *s) { system(s); }", 0, "unsure"],
])("%s gives no findings, and never the word safe", async (_, code, status, tone) => {
  const cwd = scratch({ "app/a.c": code });
  expect(await scan(cwd, "--out", "r.html")).toMatchObject({
    status,
    stdout: expect.stringMatching(/^None found in 1 function\./),
  });
  const page = readFileSync(join(cwd, "r.html"), "utf8");
  expect([page.match(/class="verdict (\w+)/)[1], /\bsafe\b/i.test(page)]).toEqual([tone, false]);
});

test.each([
  [["--rules", "bad.json"], 1, "bad.json invalid-rules"],
  [["--baseline", "bad.json"], 1, "bad.json invalid-input"],
  [["--baseline", "none.json"], 1, "none.json unreadable-file"],
  [["--baseline", "bad.json", "--out", "bad.json"], 2, "bad.json"],
  [["--exclude", ""], 2, "--exclude takes"],
  [["--fail-on", "error"], 2, "--fail-on must be"],
  [["--model", "m"], 2, "Give --base-url"],
])("%j is refused", async (args, status, words) => {
  expect(await scan(project({ "bad.json": '{"sinks": 1}' }), ...args)).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringContaining(words),
  });
});

test("a review that is killed goes on where it was, and --dry-run says what is left", async () => {
  const cwd = project();
  let [calls, child] = [0, undefined];
  const baseUrl = await startModelServer((response, { messages }) => {
    if (++calls === 2) child.kill("SIGKILL");
    else send(response, 200, completion(confirmAll(messages[1].content)));
  });
  const args = ["--base-url", baseUrl, "--model", "m", "--concurrency", "1"];
  const start = () => {
    child = spawn(process.execPath, [commandOf("taint-parser"), "scan", "app", ...args], { cwd });
    return Promise.all([text(child.stdout), once(child, "exit")]);
  };
  const planned = async () => JSON.parse((await scan(cwd, ...args, "--dry-run", "--json")).stdout).calls;
  expect(await planned()).toBe(2);
  await start();
  expect(await planned()).toBe(1);
  const [stdout, [status]] = await start();
  expect([status, calls, stdout]).toEqual([0, 3, expect.stringContaining("The model's review: 2 confirmed.")]);
}, 30_000);

test("macros and headers come from -D, -I and a compile_commands.json", async () => {
  const cwd = scratch({
    "app/a.c": `#include <box.h>
      int main(int n, char **v) { char t[ROOM]; unsigned i = atoi(v[1]);
      #if CHECKED
      if (i >= 8) return 1;
      #endif
      t[i] = 0; }`,
    ".git/HEAD": "",
    "inc/box.h": '#include "sub/room.h"',
    "inc/sub/room.h": "#define ROOM 8",
  });
  const levels = async (...args) =>
    JSON.parse((await scan(cwd, "--json", ...args)).stdout).findings.map(({ meta }) => meta.confidence);
  expect([await levels(), await levels("-I", "inc"), await levels("-Iinc", "-DCHECKED=1")]).toEqual([
    ["low"],
    ["high"],
    [],
  ]);
  expect((await scan(cwd, "-D", "1x")).status).toBe(2);

  const database = join(cwd, "compile_commands.json");
  writeFileSync(
    database,
    JSON.stringify([{ directory: cwd, file: "app/a.c", command: "cc -I inc '-DCHECKED=(1 + 1)' -c app/a.c" }]),
  );
  expect([await levels(), await levels("-DCHECKED=0")]).toEqual([[], ["high"]]);
  writeFileSync(database, JSON.stringify([{ directory: cwd, file: "app/a.c", command: "cc -DX=$" + "{} app/a.c" }]));
  expect(await levels()).toEqual(["low"]);
  writeFileSync(database, "{");
  expect(await scan(cwd)).toMatchObject({ status: 0, stderr: expect.stringContaining("compile_commands.json") });
});

test("--min-confidence decides what is shown and what fails, and without it the low are counted", async () => {
  const cwd = scratch({ "app/a.c": "int main(int n, char **v) {\n  unlink(v[1]);\n}" });
  const results = [];
  for (const flags of [[], ["--min-confidence", "low"], ["--min-confidence", "Medium"]])
    results.push(await scan(cwd, "--fail-on", "finding", ...flags));
  expect(results).toMatchObject([
    { status: 1, stdout: "1 finding in 1 function. Not listed: 1 of low confidence (--min-confidence low).\n" },
    { status: 1, stdout: expect.stringMatching(/^a\.c:2 injection/) },
    { status: 0, stdout: "None found in 1 function. Left out as below medium confidence: 1.\n" },
  ]);
  expect((await scan(cwd, "--min-confidence", "sure")).status).toBe(2);
});

test("a scan that found no input does not pass --fail-on", async () => {
  const cwd = scratch({ "app/a.c": "void f(char *s) { system(s); }" });
  expect([(await scan(cwd)).status, (await scan(cwd, "--fail-on", "finding")).status]).toEqual([0, 1]);
});

test("a comment silences a finding, which stays in the JSON and in SARIF", async () => {
  const cwd = scratch({ "app/a.c": "int main(int n, char **v) {\n  system(v[1]); // kit-ignore injection: ours\n}" });
  const { status, stdout } = await scan(cwd, "--fail-on", "finding", "--out", "r.sarif", "--out", "r.json");
  expect([status, stdout]).toEqual([0, "None found in 1 function. Ignored by a comment: 1.\n"]);
  const read = (file) => JSON.parse(readFileSync(join(cwd, file), "utf8"));
  expect(read("r.json").findings[0].meta.suppression).toEqual({ reason: "ours", line: 2 });
  expect(read("r.sarif").runs[0].results[0].suppressions).toEqual([{ kind: "inSource", justification: "ours" }]);
});

test.each([
  ["vendor", ["main.c", "x_test.c"]],
  ["app/lib/vendor/", ["main.c", "x_test.c"]],
  ["./lib/**", ["main.c", "x_test.c"]],
  ["*_{test,spec}.c", ["lib/vendor/z.c", "main.c"]],
  ["**/app/**", ["lib/vendor/z.c", "main.c", "x_test.c"], "unused-exclude"],
  ["app", ["lib/vendor/z.c", "main.c", "x_test.c"], "unused-exclude"],
])("--exclude %s leaves %j", async (glob, files, code) => {
  const faulty = (name) => `int ${name}(void) { system(getenv("X")); }`;
  const cwd = scratch({ "app/main.c": faulty("main"), "app/lib/vendor/z.c": faulty("z"), "app/x_test.c": faulty("x") });
  const { findings, diagnostics } = JSON.parse((await scan(cwd, "--exclude", glob, "--json")).stdout);
  expect([findings.map(({ file }) => file), diagnostics[0]?.code]).toEqual([files, code]);
});

test("a scan of which all is excluded does not pass", async () => {
  expect(await scan(project(), "--exclude", "*.c")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("source-missing"),
  });
});

test("a long scan shows progress in a pipe, and a short one none", async () => {
  expect((await scan(project())).stderr).toBe("");
  let now = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => (now += 20_000));
  const { stderr } = await scan(project()).finally(() => clock.mockRestore());
  expect(stderr).toMatch(/^parsing: 0 of 2 functions\n.*following numbers: 1 of 2 functions\n/s);
});

test("the page says what was scanned, and SARIF has the rule's help", async () => {
  const rules = JSON.stringify({ extends: "c", disable: { rules: ["injection"] } });
  const cwd = project({ "app/old/x.c": BROKEN, "rules.json": rules });
  await scan(cwd, "--exclude", "old", "--rules", "rules.json", "--out", "r.html", "--out", "r.sarif");
  expect(readFileSync(join(cwd, "r.html"), "utf8")).toContain(
    "Scanned 2 files in app, with the rules rules.json. Excluded: old. Turned off: injection.",
  );
  const [{ help }] = JSON.parse(readFileSync(join(cwd, "r.sarif"), "utf8")).runs[0].tool.driver.rules;
  expect([help.text, help.markdown]).toEqual([
    expect.stringContaining("docs/rules/format_string.md"),
    expect.stringContaining('printf("%s", argv[1]);'),
  ]);
});

test.each([
  [
    "a program beside a library",
    "int parse(const char *data, size_t size) { return 0; }",
    "int main(int n, char **v) {}",
  ],
  ["a trusted application beside a program", "int main(int n, char **v) {}", "void f(TEE_Param *p) {}"],
])("%s changes what is scanned, and does not pass for that", async (_, before, added) => {
  const cwd = scratch({ "app/a.c": before });
  await scan(cwd, "--out", "base.json");
  writeFileSync(join(cwd, "app/b.c"), added);
  expect(await scan(cwd, "--baseline", "base.json")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("baseline-differs"),
  });
});

test("rules with no sink do not pass, and a damaged baseline is refused", async () => {
  const cwd = project({ "rules.json": '{"sources": [{"function": "main", "parameter": 1, "holds": "strings"}]}' });
  expect(await scan(cwd, "--rules", "rules.json", "--fail-on", "finding")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no-sink"),
  });
  writeFileSync(join(cwd, "base.json"), (await scan(cwd, "--json")).stdout.replace('"steps"', '"stops"'));
  expect(await scan(cwd, "--baseline", "base.json")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("are damaged"),
  });
});
