import { counted } from "@tooling/text";
import type { Comparison } from "./comparison.js";
import { FEWEST_CASES } from "./paired.js";
import type { Metric } from "./rates.js";

interface Context {
  readonly names: Readonly<Record<"a" | "b", string>>;
  readonly metric: Metric;
  readonly among: number;
  readonly casesWithoutRate: number;
  readonly pending: number;
  readonly failed: Readonly<Record<"a" | "b", number>>;
}

const points = (share: number): string => (100 * share).toFixed(1);
/** An interval that leaves out zero must not seem to hold it. */
const bound = (share: number): string =>
  share > 0 && Number(points(share)) === 0 ? (100 * share).toPrecision(1) : points(share);

export function verdictInWords(comparison: Omit<Comparison, "text">, context: Context): string {
  const { verdict, difference, cases, paired, logsLeftOut } = comparison;
  const { names, metric, among, casesWithoutRate, failed } = context;
  const [low, high] = difference.interval;
  const [leader, other, from, to] =
    difference.value < 0 ? [names.b, names.a, -high, -low] : [names.a, names.b, low, high];
  const interval = `95% ${comparison.anytimeValid ? "anytime-valid " : ""}interval ${bound(from)} to ${points(to)}${among > 2 ? `, widened for the choice among ${among}` : ""}`;
  const figures = `${points(Math.abs(difference.value))} points of ${metric} (${interval}), on the ${cases === 1 ? "one case" : `${cases} cases`} that both ran.`;
  return [
    verdict === "too close to call"
      ? `${leader} and ${other} are too close to call: they differ by ${figures}`
      : `${leader} is better than ${other}, by ${figures}`,
    paired
      ? whatWouldSettle(comparison)
      : `This covers more runs of the same ${cases === 1 ? "case" : "cases"}; other documents take ${FEWEST_CASES} cases or more.`,
    ...(["a", "b"] as const).map(
      (side) => failed[side] > 0 && `${counted(failed[side], "attempt")} of ${names[side]} failed.`,
    ),
    aboutPending(comparison, context),
    aboutOddLabels(comparison, context),
    logsLeftOut > 0 && `${logsLeftOut} logs of other cases were left out.`,
    casesWithoutRate > 0 && `Left out for having no ${metric} on one side: ${counted(casesWithoutRate, "case")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function whatWouldSettle({ verdict, casesNeeded, anytimeValid, casesNotReached }: Omit<Comparison, "text">): string {
  if (verdict !== "too close to call") return "";
  if (anytimeValid)
    return casesNotReached ? `The run ended ${counted(casesNotReached, "case")} early for these two.` : "";
  return casesNeeded
    ? `A difference of this size would take about ${casesNeeded} cases to settle.`
    : "With no difference to go by, more cases may not settle it.";
}

function aboutPending(
  { verdict, verdictIfPendingWrong: other = verdict }: Omit<Comparison, "text">,
  { pending, names }: Context,
): string {
  if (pending === 0) return "";
  const counts = `${counted(pending, "pending field")} ${pending === 1 ? "counts" : "count"} as neither right nor wrong.`;
  if (other === verdict) return counts;
  return `${counts} Judge them first: if they are wrong, ${outcomeOf(other, names)}.`;
}

function aboutOddLabels(
  { verdict, verdictWithoutOddLabels: other = verdict }: Omit<Comparison, "text">,
  { names }: Context,
): string {
  if (other === verdict) return "";
  return `This depends on labels that their rule cannot read, or can read in two ways (odd-answer): without them, ${outcomeOf(other, names)}.`;
}

function outcomeOf(verdict: Comparison["verdict"], names: Context["names"]): string {
  return verdict === "too close to call" ? `it is ${verdict}` : `${names[verdict]} is better`;
}
