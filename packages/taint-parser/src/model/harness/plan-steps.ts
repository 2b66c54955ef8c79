// From a chain of definitions to the prompts that show it.
import type { Call } from "@kit/code-extractor";
import { type FindingMeta, fail, ok, type Result, unwrap } from "@kit/core";
import { memo } from "../../memo.js";
import { baseName, isNamed, qualifierOf } from "../../program/names.js";
import { type Definition, holdsLine } from "../../program/outline.js";
import type { Program } from "../../program/program.js";
import { openSource, type SourceFile } from "../../program/sources.js";
import type { ParsedReply } from "../../reply/parse-reply.js";
import type { Phase, Sink } from "../../reply/step.js";
import type { ChainToSink } from "../chains/read-flows.js";
import { findCallOf } from "../chains/resolve-chains.js";
import { fencedCode, fill, type Prompts } from "./prompts.js";

/** A sink with more definitions than this is shown as an outside one is, by its call. */
const MOST_SINK_DEFINITIONS = 8;

export interface Step {
  readonly phase: Phase;
  readonly function: string;
  readonly prompt: string;
  /** Where a finding that names no place is put. In a shared step it is the function shown, as no sink is known. */
  readonly sink: Sink;
  /** For a step whose reply has a form of its own. Default: `parseReply`. */
  readonly read?: (reply: string) => Result<ParsedReply>;
}

export interface Plan {
  /** The last is the verdict. */
  readonly steps: readonly Step[];
  readonly calls: NonNullable<FindingMeta["chain_calls"]>;
}

export function createPlanner(
  program: Program,
  prompts: Prompts,
): (chain: ChainToSink, functions: readonly Definition[]) => Result<Plan> {
  const shown = { start: new Map<Definition, Step>(), middle: new Map<Definition, Step>() };

  function show(definition: Definition, position: number): Step {
    const phase = position === 0 ? "start" : "middle";
    return memo(shown[phase], definition, (): Step => {
      const {
        name,
        source: { file },
        startLine,
      } = definition;
      const prompt = fill(prompts[phase], { function: name, file, code: fencedCode(numberedText(definition)) });
      return { phase, function: name, prompt, sink: { file, line: startLine, name: "" } };
    });
  }

  /** The sink's own definitions, when the program has it. A method that only shares its name is not one. */
  function definitionsOfSink(source: SourceFile, sink: string, holder: string): Definition[] {
    const found = program
      .resolve(source, { callee: sink })
      .flat()
      .filter(({ kind, name }) => kind === "function" && isNamed(name, sink))
      .filter(({ name }) => qualifierOf(sink) !== "" || holder.startsWith(qualifierOf(name)));
    return found.length > MOST_SINK_DEFINITIONS ? [] : found;
  }

  /** Where a function calls the next. A call through a pointer is not seen, and is put at the function's start. */
  function callLine(caller: Definition, next: Definition | undefined, stated = 0): number {
    if (holdsLine(caller, stated)) return stated;
    const call =
      next &&
      (findCallOf(program, caller, next) ?? caller.calls.find(({ callee }) => isNamed(callee, baseName(next.name))));
    return call?.line ?? caller.startLine;
  }

  return ({ names, callLines, file, lines, sink: name, argument }, functions) => {
    const source = openSource(program.sources, file) as SourceFile;
    const calls = functions.map((each, i) => ({
      function: each.name,
      file: each.source.file,
      line: callLine(each, functions[i + 1], i === functions.length - 1 ? lines[0] : callLines[i]),
    }));
    const sink = { file, line: lines[0], name };
    const holder = functions.at(-1)?.name ?? "";
    const ownSinks = definitionsOfSink(source, name, holder);
    const steps = [...functions, ...ownSinks].map(show);
    const values = { function: holder, file, sink: name, line: lines.join(", "), chain: names.join(" -> ") };
    if (ownSinks.length === 0) {
      const last = functions.at(-1);
      // The scanner cannot cut out a call in a macro, or one that it did not see, so all of its holder is shown.
      const callsAt = (call: Call): boolean => lines.includes(call.line) && isNamed(call.callee, baseName(name));
      const isUncut =
        last && (last.kind === "macro" || (!last.calls.some(callsAt) && program.callsOf(last).some(callsAt)));
      const marked = isUncut
        ? ok(numberedLines(last, (line) => (lines.includes(line) ? ">>> " : "    ")))
        : markedCalls(source, lines, name);
      if (!marked.ok) return marked;
      const prompt = fill(prompts.sink, {
        ...values,
        argument: argument === undefined ? "its arguments" : `its argument ${argument + 1}`,
        code: fencedCode(marked.value),
      });
      steps.push({ phase: "middle", function: holder, prompt, sink });
    }
    return ok({
      steps: [...steps, { phase: "end", function: holder, prompt: fill(prompts.end, values), sink }],
      calls,
    });
  };
}

function numberedText(definition: Definition): string {
  const { kind, source, startLine: line, startColumn: column } = definition;
  const code = kind === "function" && source.code();
  return code ? unwrap(code.extractFunction({ line, column })).numbered : numberedLines(definition, () => "");
}

function numberedLines(
  { source: { text, lines }, startLine, endLine }: Definition,
  markOf: (line: number) => string,
): string {
  const numbers = Array.from({ length: endLine - startLine + 1 }, (_, i) => startLine + i);
  return numbers.map((n) => `${n}: ${markOf(n)}${text.slice(lines.lineStart(n), lines.lineEnd(n))}`).join("\n");
}

/** The sink's calls with the lines around them. */
function markedCalls(source: SourceFile, lines: ChainToSink["lines"], sink: string): Result<string> {
  const texts: string[] = [];
  for (const line of lines) {
    const context = source.code()?.extractCallContext({ line, callee: baseName(sink) });
    if (!context?.ok) {
      const message = `${context?.diagnostics[0]?.message} The flows may be older than the source.`;
      return fail({ code: "sink-not-found", severity: "error", message, file: source.file, line: lines[0] });
    }
    texts.push(context.value.text);
  }
  return ok(texts.join("\n\n"));
}
