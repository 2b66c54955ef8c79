// `go test` and cargo-nextest.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { foldersAbove } from "../../edit/project.js";
import { splitId } from "../../test-run.js";
import { after, distinct, escaped, LONGEST_SELECTION, type Runner } from "./runner.js";

/** None where a whole package must run. */
function patternOf(names: readonly (string | undefined)[]): string[] {
  const pattern = distinct(names.map((name) => escaped(name ?? ""))).join("|");
  return names.includes(undefined) || pattern.length > LONGEST_SELECTION ? [] : [pattern];
}

export const go: Runner = {
  startIn(words) {
    const start = after(/^go$/, words);
    return start > 0 && words[start] === "test" ? start + 1 : 0;
  },
  find: (cwd) =>
    foldersAbove(join(cwd, "go.mod")).some((folder) => existsSync(`${folder}/go.mod`))
      ? ["go", "test", "./..."]
      : undefined,
  modules: /^\w[\w.~/-]*(?<!\.(?:py|[cm]?[jt]sx?))$/,
  replaced: ["-json"],
  choosing: ["-run=", "-failfast", "-count=", "-coverprofile="],
  switches: ["-v", "-race", "-short", "-cover", "-trimpath"],
  reporting: () => ["-json"],
  select(ids) {
    const parts = ids.map(splitId);
    const names = patternOf(parts.map(({ titles }) => titles[0]?.split("/", 1)[0]));
    return [
      "-count=1",
      ...names.map((pattern) => `-run=^(${pattern})$`),
      ...distinct(parts.map(({ module }) => module)),
    ];
  },
  consoleOf: (printed) =>
    printed.replace(/^\{"(?:Time|ImportPath)":.*\n?/gm, (event) =>
      JSON.parse(/"Output":("(?:\\.|[^"\\])*")/.exec(event)?.[1] ?? '""'),
    ),
};

export const nextest: Runner = {
  startIn(words) {
    const start = after(/^nextest$/, words);
    return start > 0 && /^r(?:un)?$/.test(words[start] ?? "") ? start + 1 : 0;
  },
  find: (cwd) => (existsSync(join(cwd, "Cargo.toml")) ? ["cargo", "nextest", "run"] : undefined),
  modules: /^[\w-]+$/,
  replaced: ["--fail-fast", "--no-fail-fast"],
  choosing: ["-E=", "--filterset=", "--filter-expr="],
  switches: ["--workspace", "--all-features", "--release", "--lib", "--locked"],
  // Only a file can ask it for a report.
  reporting(report) {
    writeFileSync(`${report}.toml`, `[profile.default.junit]\npath = ${JSON.stringify(report)}\n`);
    return ["--no-fail-fast", `--tool-config-file=kit:${report}.toml`];
  },
  select: (ids) =>
    patternOf(ids.map((id) => (id.includes("::") ? id.split("::").at(-1) : undefined))).map(
      (pattern) => `--filterset=test(/(^|::)(${pattern})$/)`,
    ),
  env: (scratch, isCopy): Record<string, string> => (isCopy ? { CARGO_TARGET_DIR: join(scratch, "target") } : {}),
};
