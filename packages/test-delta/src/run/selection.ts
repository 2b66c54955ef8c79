// Ids of tests as each runner takes them. No part of a name can pass for a flag.
import { resolve } from "node:path";
import type { Selection } from "../listen/protocol.js";
import { splitId } from "../test-run.js";

/** Past this many characters of names, whole files run. A command line has a limit. */
export const LONGEST_SELECTION = 30_000;
/** What a repeated name got. */
const NUMBERED = / #\d+$/;
/** Of a title that holds ` > `, up to this many parts are put together again. */
const MOST_PARTS = 6;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const GO_PACKAGE = /^\w[\w.~/-]*(?<!\.(?:py|[cm]?[jt]sx?))$/;
const CRATE = /^\w[\w-]*$/;

export function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}

/** The same text as a pattern, in JavaScript and Go. */
function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s*[\0-\x1f\u2028\u2029]\s*/g, "[\\s\\S]*");
}

/** Undefined where a whole file or package must run. */
function anyOf(alternatives: readonly (readonly string[])[]): string | undefined {
  const pattern = distinct(alternatives.flat()).join("|");
  const isWhole = alternatives.length === 0 || alternatives.some((each) => each.length === 0);
  return isWhole || pattern.length > LONGEST_SELECTION ? undefined : pattern;
}

/** `cwd` is where the paths in the ids start. */
export function selectionOf(ids: readonly string[], cwd: string): Selection {
  const parts = ids.map((id) => ({ id, ...splitId(id.replace(NUMBERED, "")) }));
  const of = (modules: RegExp): typeof parts => parts.filter(({ module }) => modules.test(module));
  const titles = parts
    .filter(({ id, module }) => SCRIPT.test(module) || id.startsWith(`${module} > `))
    .map((each) => each.titles.map(escaped));
  const atStart = (pattern: string | undefined): string | undefined => pattern && `^\\s*(?:${pattern})(?: |$)`;
  const goPattern = anyOf(
    of(GO_PACKAGE).map((each) => each.titles.slice(0, 1).map((name) => escaped(name.split("/", 1)[0] as string))),
  );
  const rust = of(CRATE).map((each) => rustNameOf(each.titles.join(" > ")));
  return {
    files: distinct(parts.map(({ module }) => resolve(cwd, module))),
    // A runner joins the titles with a space or with ` > `, which may also be part of a title.
    fullName: atStart(anyOf(titles.map((each) => (each.length > 0 ? [each.join("(?: >)? +")] : [])))),
    // A subtest runs only if its parent does.
    title: atStart(anyOf(titles.map(stretchesOf))),
    pytest: parts
      .filter(({ id, module }) => module.endsWith(".py") || id.includes("::"))
      .map(({ id, module }) => resolve(cwd, module) + id.slice(module.length)),
    goPackages: distinct(of(GO_PACKAGE).map(({ module }) => module)),
    goTests: goTestsOf(ids),
    goPattern: goPattern && `^(${goPattern})$`,
    hasRust: rust.length > 0,
    rustNames: anyOf(rust) === undefined ? undefined : distinct(rust.flat()),
  };
}

/** Each with the pattern for just that test or subtest. */
export function goTestsOf(ids: readonly string[]): Selection["goTests"] {
  return ids.flatMap((id) => {
    const { module, titles } = splitId(id);
    const parts = titles.join(" > ").split("/");
    return GO_PACKAGE.test(module) && titles.length > 0
      ? { id, pattern: parts.map((part) => `^${escaped(part)}$`).join("/") }
      : [];
  });
}

function stretchesOf(titles: readonly string[]): string[] {
  return titles.flatMap((_, from) =>
    titles.slice(from, from + MOST_PARTS).map((_, i) => titles.slice(from, from + i + 1).join(" > ")),
  );
}

/** A doctest is named `src/lib.rs - total`, and is chosen by its last word. */
function rustNameOf(title: string): string[] {
  const name = title.replace(/ -$/, "").split(" ").at(-1) ?? "";
  return /^\w/.test(name) ? [name] : [];
}
