// The pipeline's check, for fitting: the validator first, the fitter where that is not enough, and the validator again.

import { fail, isRecord, ok, type Result } from "@kit/core";
import { type Candidate, readCandidate } from "../find/candidate.js";
import { refuse } from "../options.js";
import { validate } from "../schema.js";
import type { FitCode, FitDiagnostic } from "./codes.js";
import { dropUnfinished, moveStrayKeys } from "./cut-off.js";
import { diagnosticsOfFit, type Fit, kept } from "./fit.js";
import { createFitter, type FitSettings, type Spellings, withSpellings } from "./fitter.js";
import { isJoined } from "./join-values.js";
import { findAnswer, isLoneAnswer } from "./lone-answer.js";
import { mayLoseData } from "./loses-data.js";
import { keepWhatFits } from "./partial.js";
import { isFormOfSchema } from "./recognize.js";
import type { Prepared } from "./schema/prepare.js";
import type { Shape } from "./shape.js";
import { withAnswerMovedOut } from "./worked-answer.js";

export interface Fitted {
  /** What the validator was given, and what it made of that. */
  readonly input: unknown;
  readonly output: unknown;
}

/** Text with a number that may not be in its shortest form. */
const ODD_NUMBER = /\.\d{0,20}0\b|\d{16}|\d[eE][-+\d]|-0\b|\.0{5}/;

const VALIDATOR_SKIPPED: FitDiagnostic = {
  code: "validator-skipped",
  severity: "warning",
  message:
    "The validator is async, so only its JSON Schema was checked. No refinement, default or transform was applied.",
};

export function checkFit(
  candidate: Candidate,
  prepared: Prepared,
  settings: FitSettings,
  spellings: Spellings = new Map(),
): Result<Fitted, FitCode> {
  const result = fitAndValidate(candidate, prepared, settings, spellings);
  return result.ok && prepared.skipsValidator ? ok(result.value, [...result.diagnostics, VALIDATOR_SKIPPED]) : result;
}

function fitAndValidate(
  candidate: Candidate,
  { shape, validator }: Prepared,
  settings: FitSettings,
  spellings: Spellings,
): Result<Fitted, FitCode> {
  try {
    const { value } = candidate;
    const isWhole = !candidate.isUnclosed && !isJoined(candidate) && !(isRecord(value) && isFormOfSchema(value, shape));
    const asItIs = isWhole && !mayLoseData(value, shape) ? validate(validator, value) : undefined;
    if (asItIs?.ok) return ok({ input: value, output: asItIs.value });

    const fit = fitCandidate(candidate, shape, settings, spellings);
    const keeps = settings.partial === "keep";
    const diagnostics = diagnosticsOfFit(fit, settings.limits.maxDiagnostics, keeps);
    const checked = fit.isFinal ? undefined : fit.changes === 0 && asItIs ? asItIs : validate(validator, fit.value);
    // The validator may take what the fitter could not, by a coercion of its own.
    if (checked?.ok)
      return ok(
        { input: fit.value, output: checked.value },
        diagnostics.filter(({ severity }) => severity !== "error"),
      );
    if (checked?.diagnostics.some(({ message }) => /call stack|too much recursion/.test(message))) return outOfStack();
    if (settings.partial) {
      const all = diagnosticsOfFit(fit, Number.MAX_SAFE_INTEGER, keeps);
      const issues = newsIn((checked ?? validate(validator, fit.value)).diagnostics, all);
      const rest = keepWhatFits(fit.value, shape, all, issues, settings);
      if (rest?.ok) return ok({ input: rest.value, output: rest.value }, rest.diagnostics);
    }
    const told = diagnostics.filter(({ severity }) => severity !== "info");
    return fail([...told, ...newsIn(checked?.diagnostics ?? [], diagnostics)]);
  } catch (error) {
    if (error instanceof RangeError) return outOfStack();
    throw error;
  }
}

function outOfStack(): Result<never, FitCode> {
  return refuse("too-deep", "The value is nested too deep to be fitted and checked.");
}

/** The validator's issues at other places than the fitter's faults. */
function newsIn(issues: readonly FitDiagnostic[], diagnostics: readonly FitDiagnostic[]): FitDiagnostic[] {
  const keyOf = (path: FitDiagnostic["path"] = []): string => JSON.stringify(path);
  const faults = diagnostics.filter(({ severity }) => severity === "error");
  // A plain JSON Schema tells of a missing key at its object, and of a fault in a union at that union.
  const told = new Set(faults.flatMap(({ path = [] }) => [keyOf(path), keyOf(path.slice(0, -1))]));
  const isNews = ({ path = [] }: FitDiagnostic): boolean => !told.has(keyOf(path));
  return issues.filter(isNews);
}

function fitCandidate(given: Candidate, shape: Shape, settings: FitSettings, spellings: Spellings): Fit {
  const { origin, counts } = given;
  const text = origin?.text.slice(origin.from, origin.to) ?? "";
  const { value, cut } =
    origin && ODD_NUMBER.test(text)
      ? readCandidate(origin.text, origin.from, withSpellings(origin.options, spellings))
      : given;
  const isCut = counts.has("truncated");
  const before = [
    isJoined(given) ? given.joined : kept(null),
    isCut && cut ? dropUnfinished(cut, value) : kept(null),
    { ...kept(null), remarks: cut ? moveStrayKeys(value, shape) : [] },
  ];
  const moved = isCut ? undefined : withAnswerMovedOut(value, shape);
  if (moved) before.push({ ...kept(null), remarks: [moved.remark], changes: 1 });
  const fitter = createFitter(settings, spellings, isCut);
  const fit = fitter.fit(
    moved ? moved.value : value,
    shape,
    typeof value === "number" && /^-?\d[\d.eE+-]*$/.test(text.trim()) ? text.trim() : undefined,
  );
  const last = (fit.faults > 0 && !isCut && isLoneAnswer(shape) && findAnswer(value, shape, fitter)) || fit;
  const all = [...before, last];
  return {
    ...last,
    remarks: all.flatMap(({ remarks }) => remarks),
    changes: all.reduce((sum, { changes }) => sum + changes, 0),
    isFinal: all.some(({ isFinal }) => isFinal),
  };
}
