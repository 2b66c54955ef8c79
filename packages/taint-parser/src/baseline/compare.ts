// Marks what an earlier analysis did not have.
import type { Diagnostic, Finding } from "@kit/core";
import type { Analysis } from "../findings/analysis.js";
import type { Sources } from "../program/sources.js";
import type { Confidence } from "../scan/findings.js";
import { isSuppressed } from "../scan/suppressions.js";
import { isLeftOut } from "../scan/traced-analysis.js";
import { newOrigins } from "./new-origins.js";
import { pairUp } from "./pair-up.js";
import { likenessesOfFindings } from "./same-finding.js";

export type Baseline = Pick<Analysis, "findings"> & Partial<Pick<Analysis, "diagnostics">>;

/** The rest of a message may be worded anew. */
function keyOfGap({ code, file, message }: Diagnostic): string {
  return JSON.stringify([code, file, code === "not-followed" ? message.split(" was not followed", 1)[0] : ""]);
}

/** A message about a function starts with its name. */
function simplifiedIn(diagnostics: readonly Diagnostic[] = []): Set<string> {
  return new Set(
    diagnostics.flatMap(({ code, file, message }) => (code === "simplified" ? `${message.split(" ", 1)} ${file}` : [])),
  );
}

function marked(finding: Finding, old: Finding | undefined, least: Confidence): Finding {
  const fresh = old ? newOrigins(old, finding, least) : [];
  const origins = finding.meta.origins?.map((each) => (fresh.includes(each) ? { ...each, is_new: true } : each));
  const baseline = old && fresh.length === 0 ? "known" : "new";
  return { ...finding, meta: { ...finding.meta, ...(fresh.length > 0 && { origins }), baseline } };
}

/**
 * `sources` gives the code of `analysis`. New data counts from the confidence `least`. A finding whose comment is gone is new.
 * Code that could not be followed then is still named, and is no longer an error.
 */
export function compareWith(baseline: Baseline, analysis: Analysis, sources: Sources, least: Confidence): Analysis {
  const likenesses = likenessesOfFindings(sources);
  const pairsAmong = (isMeant: (finding: Finding) => boolean): Map<Finding, Finding> =>
    pairUp({ old: baseline.findings.filter(isMeant), now: analysis.findings.filter(isMeant) }, likenesses);
  const [ofActive, ofAll] = [pairsAmong((each) => !isSuppressed(each)), pairsAmong(() => true)];
  // Where not all ways were followed, the guesses among them come and go with changes elsewhere.
  const simplified = simplifiedIn([...(baseline.diagnostics ?? []), ...analysis.diagnostics]);
  const leastFor = ({ meta }: Finding): Confidence =>
    least === "low" && meta.data_path?.some((step) => simplified.has(`${step.function} ${step.file}`))
      ? "medium"
      : least;
  const knownGaps = new Set(baseline.diagnostics?.filter(isLeftOut).map(keyOfGap));
  return {
    ...analysis,
    findings: analysis.findings.map((each) =>
      marked(each, (isSuppressed(each) ? ofAll : ofActive).get(each), leastFor(each)),
    ),
    diagnostics: analysis.diagnostics.map((each) =>
      knownGaps.has(keyOfGap(each)) ? { ...each, severity: "warning" } : each,
    ),
  };
}
