import { capDiagnostics, type Diagnostic, type Finding } from "@kit/core";
import { mergeTallies, tallyResults } from "@kit/json-repair";
import {
  distinctPaths,
  inputName,
  oneOf,
  parseOptions,
  protectInputs,
  showProgress,
  UsageError,
} from "@tooling/command";
import type { ChainVerdict } from "../findings/analysis.js";
import { decideVerdict, type Evidence, weighReply } from "../findings/verdict.js";
import { dedupeFindings } from "../reply/dedupe-findings.js";
import { parseReply } from "../reply/parse-reply.js";
import { PHASES, type Sink } from "../reply/step.js";
import { OUTPUT_OPTIONS, prepareOutput } from "./output.js";
import { readRecords } from "./reply-records.js";

export async function parse(args: string[]): Promise<number> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseOptions(args, {
    ...OUTPUT_OPTIONS,
    phase: text,
    at: text,
    sink: text,
    function: text,
    "keep-duplicates": { type: "boolean" },
  });
  const files = positionals.length > 0 ? distinctPaths(positionals) : ["-"];
  protectInputs(files, values.out);
  const finish = prepareOutput(values);
  const phase = values.phase === undefined ? undefined : oneOf("--phase", values.phase, PHASES);
  const lone = { phase, sink: sinkOf(values.at, values.sink), function: values.function };

  const findings: Finding[] = [];
  const chains: ChainVerdict[] = [];
  const diagnostics: Diagnostic[] = [];
  let replies = tallyResults([]);
  /** By sink and chain: the first step since its last verdict that left a doubt. */
  const doubts = new Map<string, Evidence>();
  for (const file of files) {
    for await (const { line, record } of readRecords(file, lone)) {
      const result = record.ok ? parseReply(record.value.reply, record.value) : record;
      const note = (each: Diagnostic): void =>
        void diagnostics.push({ ...each, file: inputName(file), ...(line && { line, column: undefined }) });
      result.diagnostics.forEach(note);
      if (!record.ok) continue;
      replies = mergeTallies(replies, tallyResults([result]));
      if (result.ok) for (const finding of result.value.findings) findings.push(finding);
      const { sink, chain = [], phase: step, truncated } = record.value;
      const evidence = weighReply(result, { truncated });
      const key = JSON.stringify([sink, chain]);
      const earlier = doubts.get(key);
      if (step === "end") {
        const details = result.ok ? result.value.details : undefined;
        chains.push({ chain, sink, ...decideVerdict(earlier ? [earlier, evidence] : [evidence]), details });
        doubts.delete(key);
      } else if (evidence.doubt !== undefined) {
        doubts.set(key, earlier ?? evidence);
        // No verdict may follow, to tell of it.
        if (result.ok) note({ code: "reply-unreadable", severity: "error", message: evidence.doubt });
      }
      showProgress(`${replies.calls} replies read`);
    }
  }
  return finish({
    format: "kit-analysis",
    version: 1,
    chains,
    findings: values["keep-duplicates"] ? findings : dedupeFindings(findings),
    diagnostics: capDiagnostics(diagnostics),
    statistics: { replies },
  });
}

function sinkOf(at = "unknown:1", name = ""): Sink {
  const [, file, line] = /^(.+):([1-9]\d{0,8})$/.exec(at) ?? [];
  if (!file) throw new UsageError(`--at must be FILE:LINE; got "${at}".`);
  return { file, line: Number(line), name };
}
