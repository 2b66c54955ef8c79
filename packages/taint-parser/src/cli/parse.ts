import { capDiagnostics, type Diagnostic, type Finding, type Result } from "@kit/core";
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
import type { ChainVerdict } from "../analysis.js";
import { dedupeFindings } from "../dedupe-findings.js";
import { PHASES, type Sink } from "../reply/options.js";
import { type ParsedReply, parseReply } from "../reply/parse-reply.js";
import { OUTPUT_OPTIONS, prepareOutput } from "./output.js";
import { type ReplyRecord, readRecords } from "./reply-records.js";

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
  /** The chains of which a step could not be read, since their last verdict. */
  const gaps = new Set<string>();
  for (const file of files) {
    for await (const { line, record } of readRecords(file, lone)) {
      const result = record.ok ? parseReply(record.value.reply, record.value) : record;
      for (const each of result.diagnostics)
        diagnostics.push({ ...each, file: inputName(file), ...(line && { line, column: undefined }) });
      if (!record.ok) continue;
      replies = mergeTallies(replies, tallyResults([result]));
      if (result.ok) for (const finding of result.value.findings) findings.push(finding);
      const key = JSON.stringify([record.value.sink, record.value.chain]);
      if (record.value.phase === "end") chains.push(verdictOf(record.value, result, gaps.delete(key)));
      else if (!result.ok) gaps.add(key);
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

function verdictOf({ sink, chain = [] }: ReplyRecord, result: Result<ParsedReply>, hasGap: boolean): ChainVerdict {
  if (!result.ok) return { chain, sink, verdict: "inconclusive", reason: result.diagnostics[0]?.message };
  const { verdict, details } = result.value;
  if (verdict === "yes") return { chain, sink, verdict: "vulnerable", details };
  const doubt = result.diagnostics.find(
    ({ code }) => code === "verdict-missing" || code === "verdict-conflict",
  )?.message;
  const reason = doubt ?? (hasGap ? "A reply earlier in the chain could not be read." : undefined);
  return { chain, sink, verdict: reason ? "inconclusive" : "safe", reason, details };
}
