// What is left of a value when each part that does not fit is taken out, and named. With `keep`, it is only named.
import { capDiagnostics, isRecord, ok, type Result } from "@kit/core";
import { DOES_NOT_FIT } from "../choose/choose.js";
import type { FitCode, FitDiagnostic } from "./codes.js";
import type { Step } from "./fit.js";
import type { FitSettings } from "./fitter.js";
import { branchesOf, type Shape } from "./shape.js";

/** The paths to take out, as a tree. `true` is a whole part. */
type Removals = Map<Step, Removals | true>;

/**
 * `remarks` are the fitter's, and `issues` the validator's at other places. Undefined when the value as a whole is at
 * fault, or nothing of it is left.
 */
export function keepWhatFits(
  value: unknown,
  shape: Shape,
  remarks: readonly FitDiagnostic[],
  issues: readonly FitDiagnostic[],
  { limits, partial }: FitSettings,
): Result<unknown, FitCode> | undefined {
  const faults = remarks.filter(({ severity }) => severity === "error");
  if (typeof value !== "object" || faults.some(({ path = [] }) => path.length === 0)) return undefined;
  const removals: Removals = new Map();
  // A container that breaks a rule about its whole, such as its least length, still has parts that fit.
  const wrongLeaves = issues.filter(({ path = [] }) => path.length > 0 && !isContainer(partAt(value, path)));
  const misfits = new Set([...faults, ...wrongLeaves]);
  for (const { path = [] } of misfits) addRemoval(removals, path);
  const kept = partial === "keep" ? value : without(value, removals, shape);
  if (isEmpty(kept)) return undefined;
  const named = [...remarks, ...issues].map((each): FitDiagnostic => {
    const got = partial === "keep" && misfits.has(each) ? partAt(value, each.path ?? []) : undefined;
    return each.severity === "error"
      ? { ...each, code: DOES_NOT_FIT, severity: "warning", ...(got !== undefined && { got }) }
      : each;
  });
  return ok(kept, capDiagnostics(named, limits.maxDiagnostics));
}

const isContainer = (value: unknown): value is Record<Step, unknown> => typeof value === "object" && value !== null;
const isEmpty = (value: unknown): boolean => Object.keys(value ?? {}).length === 0;

function partAt(value: unknown, path: readonly Step[]): unknown {
  return path.reduce((part, step) => (isContainer(part) ? part[step] : undefined), value);
}

function addRemoval(removals: Removals, path: readonly Step[]): void {
  let node: Removals | true = removals;
  for (const [depth, step] of path.entries()) {
    if (node === true) return;
    const inner: Removals | true = depth === path.length - 1 ? true : (node.get(step) ?? new Map());
    node.set(step, inner);
    node = inner;
  }
}

/** The given value stays as it is. */
function without(value: unknown, removals: Removals, shape: Shape | undefined): unknown {
  const branch = shape && branchesOf(shape).find(({ kind }) => kind === (Array.isArray(value) ? "list" : "object"));
  function keep(step: Step, part: unknown): unknown[] {
    const inner = removals.get(step);
    const partShape =
      branch?.kind === "list"
        ? (branch.first[step as number] ?? branch.rest)
        : branch?.kind === "object"
          ? (branch.properties.get(step as string) ?? branch.rest)
          : undefined;
    return inner === true ? [] : [inner ? without(part, inner, partShape) : part];
  }
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, part]) => keep(key, part).map((kept) => [key, kept])),
    );
  if (!Array.isArray(value)) return value;
  // In a tuple each place has its own meaning, so the items after a gap do not move up.
  const places = branch?.kind === "list" ? branch.first.length : 0;
  return value.flatMap((item, i) => (i < places && removals.get(i) === true ? [undefined] : keep(i, item)));
}
