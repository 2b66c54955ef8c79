// What the tests share.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const repository: string = resolve(import.meta.dirname, "../../..");

/** The path of a package's built command. */
export function commandOf(name: string): string {
  return join(repository, "packages", name, "bin.js");
}

export interface Ended {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** In a process of its own. Where that adds nothing, `callCommand` is much faster. */
export function runBuilt(
  name: string,
  args: readonly string[],
  options: { input?: string | Buffer; cwd?: string } = {},
): Ended {
  const { status, stdout, stderr } = spawnSync(process.execPath, [commandOf(name), ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  return { status, stdout, stderr };
}

/** A folder with these files, removed when the test ends. */
export function scratch(files: Record<string, string | Buffer> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "kit-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function readJsonLines(file: string | URL): unknown[] {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function codesOf(result: { readonly diagnostics: readonly { readonly code: string }[] }): string[] {
  return result.diagnostics.map((diagnostic) => diagnostic.code);
}

/** How many cases a slow property test tries: few, unless `KIT_RUNS` asks for a long search. */
export function runsOf(byDefault: number): number {
  return Number(process.env.KIT_RUNS ?? byDefault);
}
