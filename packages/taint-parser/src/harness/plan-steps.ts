// From a chain of names to the prompts that show it.
import type { FunctionRange } from "@kit/code-extractor";
import { type FindingMeta, fail, ok, quote, type Result } from "@kit/core";
import { memo } from "../memo.js";
import { groupBy, outlineOf } from "../outline.js";
import type { Phase, Sink } from "../reply/options.js";
import { baseName, openSource, type SourceFile, type Sources } from "../sources.js";
import type { ChainToSink, FunctionPosition } from "./flows.js";
import { fencedCode, fill, type Prompts } from "./prompts.js";

export interface Step {
  readonly phase: Phase;
  readonly function: string;
  readonly prompt: string;
  /** Where a finding that names no place is put. In a shared step it is the function shown, as no sink is known. */
  readonly sink: Sink;
}

export interface Plan {
  /** The last is the verdict. */
  readonly steps: readonly Step[];
  readonly calls: NonNullable<FindingMeta["chain_calls"]>;
}

interface Definition extends FunctionRange {
  readonly file: string;
  readonly source: SourceFile;
}

export function createPlanner(
  sources: Sources,
  files: readonly string[],
  positions: readonly FunctionPosition[],
  prompts: Prompts,
): (chain: ChainToSink) => Result<Plan> {
  const defined = files.flatMap((file) => {
    const source = openSource(sources, file);
    return source ? outlineOf(source).functions.map((range): Definition => ({ ...range, file, source })) : [];
  });
  const byName = groupBy(defined, ({ name }) => baseName(name));
  const given = groupBy(positions, ({ name }) => baseName(name));
  const holds = (definition: Definition, file: string, line: number): boolean =>
    definition.file === file && definition.startLine <= line && line <= definition.endLine;
  const shown = new Map<string, Step>();
  const callLines = new Map<Definition, Map<string, number>>();

  function candidates(name: string): Definition[] {
    const all = (byName.get(baseName(name)) ?? []).filter((each) => each.name.endsWith(name));
    const placed = all.filter((each) => given.get(baseName(name))?.some(({ file, line }) => holds(each, file, line)));
    return placed.length > 0 ? placed : all;
  }

  /** The first line on which a function calls that name, or 0. */
  function callLine(caller: Definition, callee: string): number {
    const find = (): number =>
      outlineOf(caller.source)
        .calls.get(baseName(callee))
        ?.find(({ line }) => holds(caller, caller.file, line))?.line ?? 0;
    return memo(
      memo(callLines, caller, () => new Map<string, number>()),
      callee,
      find,
    );
  }

  function show({ name, file, startLine, source }: Definition, phase: "start" | "middle"): Step {
    return memo(shown, `${phase} ${startLine} ${name} ${file}`, (): Step => {
      const cut = source.code()?.extractFunction({ name, line: startLine });
      const prompt = fill(prompts[phase], {
        function: name,
        file,
        code: fencedCode(cut?.ok ? cut.value.numbered : ""),
      });
      return { phase, function: name, prompt, sink: { file, line: startLine, name: "" } };
    });
  }

  return ({ names, callLines: givenLines, file, lines, sink: name, argument }) => {
    const refuse = (code: string, message: string): Result<never> =>
      fail({ code, severity: "error", message, file, line: lines[0] });
    const code = openSource(sources, file)?.code();
    if (!code) return refuse("source-missing", `Cannot read ${quote(file, 200)}, which has the call of ${name}.`);

    // Names repeat across files, so the chain is followed back from the sink's own place.
    const functions: Definition[] = [];
    for (let i = names.length - 2; i >= 0; i--) {
      const all = candidates(names[i] as string);
      const next = functions[0];
      const calling = all.filter((each) => callLine(each, names[i + 1] as string) > 0);
      const found = next
        ? (calling.find((each) => each.file === next.file) ?? calling[0] ?? all[0])
        : all.find((each) => holds(each, file, lines[0]));
      if (!found)
        return refuse(
          "function-not-found",
          `No definition of ${quote(names[i] as string, 80)} was found${next ? "" : ` around line ${lines[0]}`}.`,
        );
      functions.unshift(found);
    }
    const calls = functions.map((each, i) => {
      const stated = i === functions.length - 1 ? lines[0] : (givenLines[i] ?? 0);
      return {
        function: each.name,
        file: each.file,
        line: holds(each, each.file, stated) ? stated : callLine(each, names[i + 1] as string) || each.startLine,
      };
    });

    const sink = { file, line: lines[0], name };
    const holder = functions.at(-1)?.name ?? "";
    const ownSink = candidates(name).sort((a, b) => Number(b.file === file) - Number(a.file === file))[0];
    const steps = [...functions, ...(ownSink ? [ownSink] : [])].map((each, i) =>
      show(each, i === 0 ? "start" : "middle"),
    );
    const values = { function: holder, file, sink: name, line: lines.join(", "), chain: names.join(" -> ") };
    if (!ownSink) {
      const contexts = lines.map((line) => code.extractCallContext({ line, callee: name }));
      const missing = contexts.find((context) => !context.ok);
      if (missing)
        return refuse("sink-not-found", `${missing.diagnostics[0]?.message} The flows may be older than the source.`);
      const text = contexts.map((context) => (context.ok ? context.value.text : "")).join("\n\n");
      const prompt = fill(prompts.sink, {
        ...values,
        argument: argument === undefined ? "its arguments" : `its argument ${argument + 1}`,
        code: fencedCode(text),
      });
      steps.push({ phase: "middle", function: holder, prompt, sink });
    }
    return ok({
      steps: [...steps, { phase: "end", function: holder, prompt: fill(prompts.end, values), sink }],
      calls,
    });
  };
}
