// `go test`, `cargo test` and cargo-nextest. Nothing can be loaded into them, so a stand-in on the path starts them.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { goCoverageFlags } from "./go-coverage.js";
import type { Launch, Selection } from "./protocol.js";

export interface NativeRun extends Pick<Launch, "runner" | "options" | "root"> {
  /** What is run in fact. Nothing, where no chosen test is its. */
  readonly argumentsFor: (report: string, chosen: Selection | undefined) => string[] | undefined;
  /** Set where the report is what it prints: a line of that, as the user's command expects it. */
  readonly shown?: (line: string) => string;
}

/** Undefined for a command that runs no tests. */
export function nativeRunOf(program: string, args: readonly string[]): NativeRun | undefined {
  return program === "go" ? goTest(args) : (cargoTest(args) ?? nextest(args));
}

const GO_PATH_FLAG = /^--?(?:C|o|\w*profile|coverpkg|outputdir|modfile|overlay|exec|trace|pgo|run|skip)$/;
const GO_PACKAGE = /^\.\.?(?:\/|$)|\.\.\.$|^[\w-]+\.[\w.-]+\//;

function goTest(args: readonly string[]): NativeRun | undefined {
  const at = args[0] === "-C" ? 2 : Number(args[0]?.startsWith("-C="));
  if (args[at] !== "test" || args.some((word) => /^-(?:c|n|h|list(?:=.*)?)$/.test(word))) return undefined;
  const folderAt = args.findIndex((word) => /^-C(?:=|$)/.test(word));
  const root = resolve(folderAt < 0 ? "." : ((args[folderAt]?.slice("-C=".length) || args[folderAt + 1]) ?? "."));
  // `-C` must stay the first flag, and all after `-args` is for the test program.
  const first = folderAt === at + 1 ? folderAt + (args[folderAt] === "-C" ? 2 : 1) : at + 1;
  const last = args.includes("-args") ? args.indexOf("-args") : args.length;
  const [start, own, rest] = [args.slice(0, first), args.slice(first, last), args.slice(last)];
  const flags = own.filter((word, i) => !GO_PACKAGE.test(word) || GO_PATH_FLAG.test(own[i - 1] ?? ""));
  const wantsJson = own.some((word) => /^--?json(?:=true)?$/.test(word));
  return {
    runner: "go",
    root,
    options: [...start, ...flags],
    argumentsFor(report, chosen) {
      // Files that are named one by one make a package with no name of its own.
      if (!chosen || own.some((word) => word.endsWith(".go"))) return [...start, "-json", ...own, ...rest];
      const packages = chosen.goPackages.filter(isInModuleOf(root));
      const only = ["-count=1", "-failfast=false", ...(chosen.goPattern ? [`-run=${chosen.goPattern}`] : [])];
      const covering = goCoverageFlags(report, chosen, root, (folder) => isInBuildOf(root, folder));
      return packages.length > 0
        ? [...start, "-json", ...flags, ...only, ...covering, ...packages, ...rest]
        : undefined;
    },
    shown: (line) => (wantsJson || !/^\{"(?:Time|ImportPath)":/.test(line) ? `${line}\n` : outputOf(line)),
  };
}

function outputOf(event: string): string {
  try {
    return JSON.parse(event).Output ?? "";
  } catch {
    return `${event}\n`;
  }
}

const nearestWith = (file: string, folder: string): string | undefined =>
  existsSync(join(folder, file)) ? folder : folder === dirname(folder) ? undefined : nearestWith(file, dirname(folder));

function isInBuildOf(root: string, folder: string): boolean {
  const isPackage =
    existsSync(folder) && !/\/(?:testdata|vendor|_[^/]*)(?:\/|$)/.test(relative(root, folder).replace(/^/, "/"));
  return (
    isPackage &&
    (nearestWith("go.work", root) !== undefined || nearestWith("go.mod", root) === nearestWith("go.mod", folder))
  );
}

/** In a workspace, any of its packages can be run from anywhere. */
function isInModuleOf(root: string): (name: string) => boolean {
  if (nearestWith("go.work", root) !== undefined) return () => true;
  const folder = nearestWith("go.mod", root);
  const module = folder && /^module\s+"?([^\s"]+)/m.exec(readFileSync(join(folder, "go.mod"), "utf8"))?.[1];
  const isNested = (name: string): boolean =>
    name
      .slice(`${module}/`.length)
      .split("/")
      .some((part, i, all) => part && existsSync(join(folder ?? root, ...all.slice(0, i + 1), "go.mod")));
  return (name) => module === undefined || (`${name}/`.startsWith(`${module}/`) && !isNested(name));
}

/** The arguments up to the subcommand, if it is this one, and those before and after `--`. */
function cargoParts(args: readonly string[], command: RegExp): [string[], string[]] | undefined {
  const words = args.filter((word) => !/^[-+]/.test(word));
  if (!command.test(words.join(" ")) || args.some((word) => /^(?:--no-run|--list|--help|-h)$/.test(word)))
    return undefined;
  const at = args.includes("--") ? args.indexOf("--") : args.length;
  return [args.slice(0, at), args.slice(at + 1)];
}

const without = (words: readonly string[], flags: RegExp): string[] => words.filter((word) => !flags.test(word));

function cargoTest(args: readonly string[]): NativeRun | undefined {
  const [own, ofTests = []] = cargoParts(args, /^t(?:est)?(?: |$)/) ?? [];
  if (!own) return undefined;
  // Without it, each test is named.
  const loud = without(own, /^(?:-q|--quiet)$/);
  return {
    runner: "cargo",
    root: process.cwd(),
    options: own,
    argumentsFor(_report, chosen) {
      if (!chosen) return [...loud, ...(ofTests.length > 0 ? ["--", ...ofTests] : [])];
      if (!chosen.hasRust) return undefined;
      return [...without(loud, /^--no-fail-fast$/), "--no-fail-fast", "--", ...ofTests, ...(chosen.rustNames ?? [])];
    },
    shown: (line) => `${line}\n`,
  };
}

function nextest(args: readonly string[]): NativeRun | undefined {
  const [own, ofTests = []] = cargoParts(args, /^nextest r(?:un)?(?: |$)/) ?? [];
  if (!own) return undefined;
  return {
    runner: "nextest",
    root: process.cwd(),
    options: own,
    argumentsFor(report, chosen) {
      if (chosen && !chosen.hasRust) return undefined;
      // Only a file can ask it for a report.
      writeFileSync(`${report}.toml`, `[profile.default.junit]\npath = ${JSON.stringify(report)}\n`);
      const start = chosen ? [...without(own, /^--(?:no-)?fail-fast$/), "--no-fail-fast"] : own;
      // An id may name the test program too.
      const names = chosen?.rustNames?.map((name) => name.split("::").at(-1) as string) ?? [];
      return [...start, `--tool-config-file=kit:${report}.toml`, "--", ...ofTests, ...names];
    },
  };
}
