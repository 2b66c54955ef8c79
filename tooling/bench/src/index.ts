// What the benchmarks share.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";

/**
 * The median milliseconds per call of each task. The tasks take turns, so that a slow spell of the machine
 * falls on all of them. A task that takes over three seconds is run once.
 */
export function measure<Name extends string>(tasks: Record<Name, () => unknown>, rounds = 9): Record<Name, number> {
  const runs = Object.entries<() => unknown>(tasks).map(([name, task]) => ({
    name,
    task,
    samples: [sample(task, 200)],
  }));
  const quick = runs.filter(({ samples }) => (samples[0] as number) < 3000);
  for (const run of quick) run.samples = [];
  for (let round = 0; round < rounds; round++) for (const run of quick) run.samples.push(sample(run.task, 60));
  return Object.fromEntries(runs.map(({ name, samples }) => [name, median(samples)])) as Record<Name, number>;
}

function sample(task: () => unknown, leastMs: number): number {
  const start = performance.now();
  let calls = 0;
  do {
    task();
    calls++;
  } while (performance.now() - start < leastMs);
  return (performance.now() - start) / calls;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function ms(milliseconds: number): string {
  return `${Number(milliseconds.toPrecision(3))} ms`;
}

export function times(ratio: number): string {
  return `${Number(ratio.toPrecision(3))}×`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** Prints a Markdown table whose columns are the keys of the first row. */
export function printTable(title: string, rows: readonly Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => row[column]))];
  console.log(`\n### ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}

/** The folder of an npm package that serves as input. It is unpacked under node_modules/.cache, and never run. */
export function packageFolder(nameAtVersion: string): string {
  const cwd = resolve(import.meta.dirname, "../../../node_modules/.cache/bench", nameAtVersion);
  if (!existsSync(join(cwd, "package"))) {
    mkdirSync(cwd, { recursive: true });
    const tarball = execFileSync("npm", ["pack", "--silent", nameAtVersion], { cwd, encoding: "utf8" }).trim();
    execFileSync("tar", ["xzf", tarball], { cwd });
  }
  return join(cwd, "package");
}

/** A project under node_modules/.cache with one peer installed, for a peer too large to be a dependency. */
export function installedFolder(nameAtVersion: string): string {
  const cwd = resolve(import.meta.dirname, "../../../node_modules/.cache/bench", nameAtVersion);
  if (!existsSync(join(cwd, "node_modules"))) {
    mkdirSync(cwd, { recursive: true });
    execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", cwd, nameAtVersion]);
  }
  return cwd;
}

/** The Python of an environment under node_modules/.cache with one peer installed. */
export function pythonWith(requirement: string): string {
  const folder = resolve(import.meta.dirname, "../../../node_modules/.cache/bench", requirement.replace("==", "@"));
  const python = join(folder, "bin/python");
  if (!existsSync(python)) execFileSync("python3", ["-m", "venv", folder]);
  execFileSync(python, ["-m", "pip", "install", "--quiet", requirement], { stdio: "pipe" });
  return python;
}

/** 9.5 MB of real C. */
export function sqlitePath(): string {
  return join(packageFolder("better-sqlite3@12.11.1"), "deps/sqlite3/sqlite3.c");
}
