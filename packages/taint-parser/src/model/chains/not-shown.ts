// Names the code that may lead to a sink and that no chain shows. An analysis with any of it is no all-clear.
import type { Diagnostic } from "@kit/core";
import { groupBy } from "../../group-by.js";
import { baseName } from "../../program/names.js";
import { type Definition, outlineOf } from "../../program/outline.js";
import type { Program } from "../../program/program.js";
import { C_FILE, type SourceFile } from "../../program/sources.js";
import { callsSink } from "./sink-calls.js";

export const NOT_SHOWN = "not-shown";
const WORD = /\w+/g;
const WORD_NOT_CALLED = /\b\w+\b(?!\s*\()/g;

function notShown(message: string, file: string, line?: number): Diagnostic {
  return { code: NOT_SHOWN, severity: "warning", message, file, ...(line !== undefined && { line }) };
}

/** One diagnostic per file, which names every one of them. */
export function nameDefinitions(definitions: readonly Definition[], why: string): Diagnostic[] {
  return [...groupBy(definitions, ({ source }) => source.file)].map(([file, some]) => {
    const inOrder = some.toSorted((a, b) => a.startLine - b.startLine);
    const names = inOrder.map(({ name, startLine }) => `${name} (line ${startLine})`).join(", ");
    return notShown(`No chain shows ${names}, on a path to a sink. ${why}`, file, inOrder[0]?.startLine);
  });
}

/** Those whose name stands somewhere with no call after it, as in a table of handlers. */
export function mayBeCalledByPointer(program: Program, definitions: readonly Definition[]): Definition[] {
  const unseen = new Set(definitions.map(({ name }) => baseName(name)));
  for (const { text } of unseen.size > 0 ? program.files : [])
    for (const [word] of text.matchAll(WORD_NOT_CALLED)) unseen.delete(word);
  return definitions.filter(({ name }) => !unseen.has(baseName(name)));
}

/** Calls outside any function, and files that could not be scanned right, where they may lead to a sink. */
export function nameUnscannedCode(
  program: Program,
  sinks: readonly string[],
  onPath: ReadonlySet<Definition>,
): Diagnostic[] {
  const names = new Set([...sinks, ...[...onPath].map(({ name }) => name)].map(baseName));
  return program.files.flatMap((source) => {
    const loose = outlineOf(source).looseCalls.filter(
      (call) =>
        sinks.some((sink) => callsSink(call, sink)) ||
        program.resolve(source, call).some((targets) => targets.some((target) => onPath.has(target))),
    );
    const diagnostics: Diagnostic[] = [];
    if (loose.length > 0) {
      const calls = loose.map(({ callee, line }) => `${callee} (line ${line})`).join(", ");
      const message = `No chain shows the calls of ${calls}, which lead to a sink. They are in an initialiser, or in a block that a macro opens and that was not taken for a function.`;
      diagnostics.push(notShown(message, source.file, loose[0]?.line));
    }
    if ((scanProblemsOf(source).length > 0 || isFragment(source)) && mentionsAny(source.text, names))
      diagnostics.push(
        notShown(
          "This file could not be scanned right, so it may have calls that lead to a sink and are in no chain.",
          source.file,
        ),
      );
    return diagnostics;
  });
}

export function scanProblemsOf({ file, code }: SourceFile): Diagnostic[] {
  const problems = code()?.listFunctions().diagnostics ?? [
    { code: "too-large", severity: "warning", message: "The file is too large to scan, and was left out." },
  ];
  return problems.map((problem) => ({ ...problem, file }));
}

/** A file such as `ops.def`, which may be included in the middle of a function. */
function isFragment(source: SourceFile): boolean {
  const { definitions, looseCalls } = outlineOf(source);
  return !C_FILE.test(source.file) && definitions.length + looseCalls.length === 0;
}

function mentionsAny(text: string, names: ReadonlySet<string>): boolean {
  for (const [word] of text.matchAll(WORD)) if (names.has(word)) return true;
  return false;
}
