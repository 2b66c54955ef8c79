// Marks what an earlier analysis did not have.
import type { Diagnostic, Finding, Origin } from "@kit/core";
import type { Analysis } from "../findings/analysis.js";
import type { Sources } from "../program/sources.js";
import type { Confidence } from "../scan/findings.js";
import { functionIn } from "../scan/gaps.js";
import { isBuiltIn } from "../scan/rules/compile-rules.js";
import { isSuppressed } from "../scan/suppressions.js";
import { isLeftOut } from "../scan/traced-analysis.js";
import { newOrigins } from "./new-origins.js";
import { pairUp } from "./pair-up.js";
import { matchersOfFindings } from "./same-finding.js";
import { todaysCode } from "./todays-code.js";

export type Baseline = Pick<Analysis, "findings"> & Partial<Pick<Analysis, "diagnostics" | "scan_scope">>;

const placeOf = (diagnostic: Diagnostic): string => `${functionIn(diagnostic)} ${diagnostic.file}`;
const keyOfGap = (gap: Diagnostic): string => (gap.code === "not-followed" ? placeOf(gap) : ` ${gap.file}`);

function marked(finding: Finding, old: Finding | undefined, fresh: readonly Origin[]): Finding {
  if (!old || fresh.length === 0) return { ...finding, meta: { ...finding.meta, baseline: old ? "known" : "new" } };
  const origins = finding.meta.origins?.map((each) => (fresh.includes(each) ? { ...each, is_new: true } : each));
  // The comment's reason was given for the old data.
  const suppression = isSuppressed(old) ? undefined : finding.meta.suppression;
  return { ...finding, meta: { ...finding.meta, origins, suppression, baseline: "new" } };
}

/** A change can make the scan look at other inputs than it did, and then pass for that reason alone. */
function otherInputs(baseline: Baseline, analysis: Analysis): Diagnostic[] {
  const isLibrary = ({ diagnostics = [] }: Baseline): boolean =>
    diagnostics.some(({ code }) => code === "library-assumed");
  const [before = "", now = ""] = [baseline.scan_scope?.rules, analysis.scan_scope?.rules];
  const message =
    before !== now && isBuiltIn(before) && isBuiltIn(now)
      ? `The baseline was made with the rules ${before}, and this scan with ${now}. Give --rules ${before}, or write the baseline again.`
      : isLibrary(baseline) && !isLibrary(analysis) && isBuiltIn(now)
        ? "The baseline took this code for a library, and this scan does not, so the library's inputs were not followed. Leave the program that uses it out with --exclude, or write the baseline again."
        : undefined;
  return message ? [{ code: "baseline-differs", severity: "error", message }] : [];
}

/**
 * `sources` gives the code of `analysis`. New data counts from the confidence `least`. A finding whose comment is gone is new.
 * Code that could not be followed then is still named, and is no longer an error.
 */
export function compareWith(baseline: Baseline, analysis: Analysis, sources: Sources, least: Confidence): Analysis {
  const today = todaysCode(sources);
  const matchers = matchersOfFindings(today);
  const isActive = (finding: Finding): boolean => !isSuppressed(finding);
  const ofActive = pairUp(
    { old: baseline.findings.filter(isActive), now: analysis.findings.filter(isActive) },
    matchers,
  );
  const taken = new Set(ofActive.values());
  const ofSilenced = pairUp(
    { old: baseline.findings.filter((each) => !taken.has(each)), now: analysis.findings.filter(isSuppressed) },
    matchers,
  );

  // Where not all ways were followed, the guesses among them come and go with changes elsewhere.
  const simplified = new Set(
    [...(baseline.diagnostics ?? []), ...analysis.diagnostics].filter(({ code }) => code === "simplified").map(placeOf),
  );
  const leastFor = ({ meta }: Finding): Confidence =>
    least === "low" && meta.data_path?.some((step) => simplified.has(`${step.function} ${step.file}`))
      ? "medium"
      : least;
  const knownGaps = new Set(baseline.diagnostics?.filter(isLeftOut).map(keyOfGap));
  const isKnownGap = (each: Diagnostic): boolean => isLeftOut(each) && knownGaps.has(keyOfGap(each));
  return {
    ...analysis,
    findings: analysis.findings.map((each) => {
      const old = ofActive.get(each) ?? ofSilenced.get(each);
      return marked(each, old, old ? newOrigins(old, each, leastFor(each), today) : []);
    }),
    diagnostics: [
      ...otherInputs(baseline, analysis),
      ...analysis.diagnostics.map((each): Diagnostic => (isKnownGap(each) ? { ...each, severity: "warning" } : each)),
    ],
  };
}
