import type { Finding } from "@kit/core";
import type { ChainVerdict } from "../../findings/analysis.js";
import { withId } from "../../findings/identity.js";
import { decideVerdict } from "../../findings/verdict.js";
import type { Answer } from "./ask.js";
import type { Plan, Step } from "./plan-steps.js";

/** The verdict and findings of a chain, from the answers to as many of its steps as were asked. */
export function judgeChain(
  chain: readonly string[],
  { steps, calls }: Plan,
  answers: readonly Answer[],
): Pick<ChainVerdict, "verdict" | "reason" | "details"> & { findings: Finding[] } {
  const { sink, function: holder } = steps.at(-1) as Step;
  const findings = answers.flatMap(({ reply }, i) => {
    // A finding in a shared step is reached by the calls before it.
    const before = steps[i]?.sink.name ? calls : calls.slice(0, i);
    return (reply?.findings ?? []).map((finding) => {
      const placed =
        finding.meta.line_coerced && finding.function === holder && finding.file === sink.file
          ? withId({ ...finding, line: sink.line })
          : finding;
      return { ...placed, chain, meta: { ...finding.meta, chain_calls: before } };
    });
  });
  const judged = decideVerdict(answers.map(({ evidence }) => evidence));
  const final = answers[steps.length - 1]?.reply;
  const details = final?.details;
  if (judged.verdict !== "vulnerable" || final?.findings.length)
    return { ...judged, ...(details && { details }), findings };

  const { severity } = (details ?? {}) as { severity?: unknown };
  const rated = typeof severity === "string" && { severity };
  const promoted = findings.map(
    (finding): Finding => ({ ...finding, phase: "end", meta: { ...rated, ...finding.meta, fallback: "earlier step" } }),
  );
  const atSink = withId({
    chain,
    function: holder,
    sink_function: sink.name,
    category: "other",
    file: sink.file,
    line: sink.line,
    phase: "end",
    message: `The model judged the chain to ${sink.name} vulnerable, and named no finding.`,
    rule_matches: { rule_id: [], others: [] },
    meta: { ...rated, chain_calls: calls, fallback: "sink" },
  });
  return { verdict: "vulnerable", ...(details && { details }), findings: promoted.length > 0 ? promoted : [atSink] };
}
