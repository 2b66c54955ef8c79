// What the analysis could not follow, each named with its place.
import type { Diagnostic } from "@kit/core";
import { groupBy } from "../group-by.js";
import type { Program } from "../program/program.js";
import type { Callees } from "./call-graph/callees.js";
import type { Followed } from "./labels/follow-program.js";
import type { ParsedProgram, UnknownMacro } from "./parse/read-program.js";
import { isShouted } from "./parse/tokens.js";

export type TraceCode =
  | "invalid-rules"
  | "missing-peer"
  | "not-followed"
  | "branch-not-followed"
  | "library-assumed"
  | "file-not-followed"
  | "unknown-macro"
  | "unknown-call"
  | "simplified"
  | "large-program"
  | "unused-rule"
  | "unused-ignore"
  | "invalid-ignore"
  | "other-rules"
  | "no-sink"
  | "no-source";

/** Of `not-followed` and `simplified`. Stored baselines are read by this, so those messages go on starting with "NAME was". */
export function functionIn({ message }: Diagnostic): string {
  return message.split(" was ", 1)[0] as string;
}

export function gapsOf(
  program: Program,
  parsed: ParsedProgram,
  callees: Callees,
  followed: Followed,
): Diagnostic<TraceCode>[] {
  return [
    ...unreadFiles(program),
    ...unreadBodies(parsed),
    ...lostBranches(parsed),
    ...unknownMacros([...parsed.guessed, ...callees.unknownMacros]),
    ...unfollowed(followed),
  ];
}

function unreadFiles({ files }: Program): Diagnostic<TraceCode>[] {
  return files.flatMap(({ file, code }) => {
    const problems = code()?.listDefinitions().diagnostics ?? [{ message: "The file is too large.", line: undefined }];
    return problems.slice(0, 1).map(
      ({ message, line }): Diagnostic<TraceCode> => ({
        code: "file-not-followed",
        severity: "warning",
        message: `Functions in this file may have been missed. ${message} Correct that, choose one branch of its #if with -D, or leave the file out with --exclude.`,
        file,
        ...(line !== undefined && { line }),
      }),
    );
  });
}

function unreadBodies({ unread }: ParsedProgram): Diagnostic<TraceCode>[] {
  return unread.map(({ definition, problem }) => ({
    code: "not-followed",
    severity: "warning",
    message: `${definition.name} was not followed: ${problem.message}. ${problem.remedy}.`,
    file: definition.source.file,
    line: problem.line,
  }));
}

function lostBranches({ lostBranches: lost }: ParsedProgram): Diagnostic<TraceCode>[] {
  return lost.map(({ definition: { name, source }, problem }) => ({
    code: "branch-not-followed",
    severity: "warning",
    message: `A branch of an #if in ${name} was not followed: ${problem.message}. Choose the branch with -D.`,
    file: source.file,
    line: problem.line,
  }));
}

export function libraryAssumed(count: number): Diagnostic<TraceCode>[] {
  const message = `This code has no entry point, so it was taken for a library: the bytes that its external functions take with a size (${count} in all) count as untrusted. Rules of your own can name other sources.`;
  return count > 0 ? [{ code: "library-assumed", severity: "info", message }] : [];
}

export function largeProgram(leftOut: number): Diagnostic<TraceCode>[] {
  const message = `This program is large, so untrusted text was tracked only by field name, and sizes and indices were not checked in the ${leftOut} functions that lie farthest from its input, or are very long. Scan its parts one by one.`;
  return leftOut > 0 ? [{ code: "large-program", severity: "warning", message }] : [];
}

/** The first use of each in a file. */
function unknownMacros(macros: readonly UnknownMacro[]): Diagnostic<TraceCode>[] {
  return [...groupBy(macros, ({ file, name }) => `${name} ${file}`).values()].map((uses) => {
    const { name, file, line } = uses.reduce((a, b) => (b.line < a.line ? b : a));
    const message = `${name} is not defined in these files, so what it does is not known. Add its header with -I, or define it with -D.`;
    return { code: "unknown-macro", severity: "warning", message, file, line };
  });
}

function unfollowed({ hits, simplified, hasSource }: Followed): Diagnostic<TraceCode>[] {
  const escapes = groupBy(
    hits.filter(({ kind, to }) => kind === "escape" && !isShouted(to.step.name)).map(({ to }) => to.step),
    ({ name, body }) => `${name} ${body.source.file}`,
  );
  const unknown = [...escapes.values()].map((steps): Diagnostic<TraceCode> => {
    const { name, body, line } = steps.reduce((a, b) => (b.line < a.line ? b : a));
    const message = `${name} handles untrusted or secret data, and has no body here and no rule that says how. Scan its source too, or list it in your rules under sinks, sanitizers or harmless.`;
    return { code: "unknown-call", severity: "warning", message, file: body.source.file, line };
  });
  const cut = [...simplified]
    .filter(({ name }) => name)
    .map(({ name, source, line }): Diagnostic<TraceCode> => {
      const message = `${name} was followed only in part, so findings that go through it may be missed, or have low confidence. Review it yourself, or split it into smaller functions.`;
      return { code: "simplified", severity: "warning", message, file: source.file, line };
    });
  const message =
    'No untrusted data enters this code by these rules, so nothing could be found. Name its sources in rules of your own, and keep the built-in ones with "extends".';
  return [...unknown, ...cut, ...(hasSource ? [] : [{ code: "no-source", severity: "warning", message } as const])];
}
