// The calls that a sink's name stands for.
import type { Call } from "@kit/code-extractor";
import { type Diagnostic, quote } from "@kit/core";
import { baseName, isInStd, isNamed, qualifierOf } from "../../program/names.js";
import { type Definition, outlineOf } from "../../program/outline.js";
import type { Program } from "../../program/program.js";

export interface SinkCall {
  readonly holder: Definition;
  readonly line: number;
  readonly sink: string;
}

/**
 * `memcpy` is any call of that name but `a.memcpy()`. `std::memcpy` is also a plain `memcpy()`, as after
 * `using namespace`. `Db::exec` is also `a.exec()`, whatever the class of `a`.
 */
export function callsSink({ callee, member }: Call, sink: string): boolean {
  const name = sink.replace(/^::/, "");
  if (!isNamed(callee, name) && !isNamed(name, callee)) return false;
  return !member || (qualifierOf(name) !== "" && !isInStd(name));
}

/** One for each definition, line and sink. */
export function findSinkCalls(program: Program, sinks: readonly string[]): SinkCall[] {
  return program.definitions.flatMap((holder) => {
    const found = new Map<string, SinkCall>();
    for (const call of program.callsOf(holder)) {
      const sink = sinks.find((each) => callsSink(call, each));
      if (sink !== undefined) found.set(`${call.line} ${sink}`, { holder, line: call.line, sink });
    }
    return [...found.values()];
  });
}

/** Warns of a sink that nothing calls, and of calls that have its name and were not taken for it. */
export function checkSinks(program: Program, sinks: readonly string[], found: readonly SinkCall[]): Diagnostic[] {
  return sinks.flatMap((sink): Diagnostic[] => {
    const name = baseName(sink);
    const calls = program.files.flatMap((source) =>
      (outlineOf(source).calls.get(name) ?? []).map((call) => ({ call, file: source.file })),
    );
    const members = calls.filter(({ call }) => call.member && !sinks.some((each) => callsSink(call, each)));
    const diagnostics: Diagnostic[] = [];
    if (!found.some((each) => each.sink === sink) && !calls.some(({ call }) => callsSink(call, sink)))
      diagnostics.push({ code: "sink-not-called", severity: "warning", message: `Nothing calls ${quote(sink, 80)}.` });
    if (members[0])
      diagnostics.push({
        code: "member-calls-skipped",
        severity: "warning",
        message: `Left out the calls of ${quote(name, 80)} through an object or a pointer (${members.length}, the first here). To take them, name the sink with its class, as "Class::${name}".`,
        file: members[0].file,
        line: members[0].call.line,
      });
    return diagnostics;
  });
}
