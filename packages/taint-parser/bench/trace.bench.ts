// `kit-taint scan` beside semgrep's taint mode and flawfinder, and how a trace grows.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { traceTaint } from "@kit/taint-parser/trace";
import { median, ms, printTable, pythonWith, sqlitePath, times } from "@tooling/bench";
import { linesMarked, PROGRAMS, PROGRAMS_FOLDER } from "../src/scan/programs.test-data.js";

const peer = (requirement: string, command: string): string => join(dirname(pythonWith(requirement)), command);
const [semgrep, flawfinder] = [peer("semgrep==1.170.0", "semgrep"), peer("flawfinder==2.0.19", "flawfinder")];

function output(command: string, args: string[], cwd: string): string {
  const env = { ...process.env, PATH: `${dirname(command)}:${process.env.PATH}` };
  const { stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (!stdout) throw new Error(`${command} gave no output: ${stderr}`);
  return stdout;
}

/** Each gives `file:line` of what it reports in a folder. */
const TOOLS: Record<string, (folder: string) => string[]> = {
  "kit-taint scan": (folder) => {
    // The console only counts the findings of low confidence.
    const json = output(process.execPath, [join(import.meta.dirname, "../bin.js"), "scan", ".", "--json"], folder);
    const { findings } = JSON.parse(json) as { findings: { file: string; line: number }[] };
    return findings.map(({ file, line }) => `${file}:${line}`);
  },
  "semgrep 1.170.0": (folder) => {
    const offline = ["--metrics=off", "--disable-version-check", "--no-git-ignore", "--max-target-bytes=0"];
    const json = output(
      semgrep,
      ["scan", ...offline, "--json", "--config", join(import.meta.dirname, "semgrep.yaml")],
      folder,
    );
    const { results, errors } = JSON.parse(json) as {
      results: { path: string; start: { line: number } }[];
      errors: { type: unknown }[];
    };
    if (errors.length > 0)
      console.log(`semgrep: ${errors.length} errors, such as ${JSON.stringify(errors[0]?.type).slice(0, 40)}`);
    return results.map(({ path, start }) => `${basename(path)}:${start.line}`);
  },
  "flawfinder 2.0.19": (folder) =>
    output(flawfinder, ["--singleline", "."], folder).match(/(?<=^\.\/)\S+\.c:\d+/gm) ?? [],
};

const scratch = mkdtempSync(join(tmpdir(), "kit-bench-"));
const sqlite = join(scratch, "sqlite");
cpSync(sqlitePath(), join(sqlite, "sqlite3.c"));
// Each is a program of its own, so it gets a folder, and a run that picks its rules.
for (const { name, rules } of PROGRAMS)
  cpSync(new URL(name, PROGRAMS_FOLDER), join(scratch, rules, name.replace(".c", ""), name));

const marked = (mark: "BAD" | "EITHER"): Set<string> =>
  new Set(PROGRAMS.flatMap(({ name, text }) => linesMarked(text, mark).map(({ line }) => `${name}:${line}`)));
const [faulty, open] = [marked("BAD"), marked("EITHER")];
const rows = Object.entries(TOOLS).map(([tool, run]) => {
  let start = performance.now();
  const all = ["optee", "c"].flatMap((rules) => run(join(scratch, rules))).map((place) => basename(place));
  const small = performance.now() - start;
  const found = [...new Set(all)].filter((place) => !open.has(place));
  const right = found.filter((place) => faulty.has(place)).length;
  start = performance.now();
  run(sqlite);
  return { tool, right, found: found.length, small, large: performance.now() - start };
});
rmSync(scratch, { recursive: true });
printTable(
  `${PROGRAMS.length} programs with ${faulty.size} faulty lines, and sqlite3.c`,
  rows.map(({ tool, right, found, small, large }) => ({
    Tool: tool,
    "Faulty lines found": right,
    "Other lines": found - right,
    Time: `${ms(small)} (${times(small / (rows[0]?.small ?? 1))})`,
    "sqlite3.c": `${ms(large)} (${times(large / (rows[0]?.large ?? 1))})`,
  })),
);

const repeat = (count: number, piece: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => piece(i)).join("\n");
const inMain = (code: string): string =>
  `int main(int c, char **v) { int t[8]; unsigned n = atoi(v[1]), m = 0;\n${code}\n}`;
const SHAPES: Record<string, [size: number, make: (count: number) => string]> = {
  "A chain of calls": [
    1000,
    (count) =>
      `${repeat(count, (i) => `void f${i}(char *s, int n) { if (n > ${i}) s[n] = 0; f${i + 1}(s, n); }`)}\n${inMain("f0(v[2], n);")}`,
  ],
  "One long function": [
    1000,
    (count) =>
      inMain(
        `${repeat(count, (i) => `unsigned a${i} = n; if (c > ${i}) goto out; if (a${i} < 8) t[a${i}] = 1;`)}\nout: return m;`,
      ),
  ],
  "A long switch": [
    1000,
    (count) =>
      inMain(
        `while (c--) switch (c) {\n${repeat(count, (i) => `case ${i}: { unsigned a = n + ${i}; m = a & 7; t[m] = 1; break; }`)} }`,
      ),
  ],
  "Nesting, 15 and 150 deep": [
    15,
    (count) =>
      repeat(
        60,
        (f) =>
          `void f${f}(unsigned n, int *t) {${repeat(count, (i) => `${i % 3 ? `if (n > ${i})` : `for (int i${i} = 0; i${i} < n; i${i}++)`} { t[n] = 1;`)}${"}".repeat(count + 1)}`,
      ),
  ],
  "Dense recursion": [
    300,
    (count) =>
      `${repeat(count, (i) => `int f${i}(char *a, char *b) { if (*a) system(a); ${repeat(8, (k) => `if (b[${k}]) f${(i * 7 + k * k + 1) % count}(b, a);`)} return *b; }`)}\n${inMain('f0(v[2], "");')}`,
  ],
};

async function timeOf(text: string): Promise<number> {
  const samples: number[] = [];
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    const result = await traceTaint({ "a.c": text });
    if (!result.ok || result.value.counts.followed < result.value.counts.functions)
      throw new Error(result.diagnostics[0]?.message);
    samples.push(performance.now() - start);
  }
  return median(samples);
}

const growth = [];
for (const [shape, [size, make]] of Object.entries(SHAPES)) {
  const [small, large] = [await timeOf(make(size)), await timeOf(make(10 * size))];
  growth.push({ Shape: shape, "1×": ms(small), "10×": ms(large), Ratio: times(large / small) });
}
printTable("Ten times the code", growth);
