// What logs can be summed up and compared by.
import { isCaseLog } from "../case-log.js";
import { algoOf } from "../log-name.js";
import type { Log } from "../schema.js";

/** Those of every log. */
export const LOG_DIMENSIONS = ["pattern", "level", "algo", "method", "language"] as const;
export const DIMENSIONS = [...LOG_DIMENSIONS, "case", "field"] as const;
export type Dimension = (typeof LOG_DIMENSIONS)[number] | "field";

/** By dimension or label. */
export type Key = Readonly<Partial<Record<string, string | number>>>;

/** `by` names a label that no log has. */
export class UnknownDimension extends RangeError {}

export function labelsOf(log: Log): string[] {
  return isCaseLog(log) && log.labels ? Object.keys(log.labels) : [];
}

/** `""` for a label that the log lacks. */
export function valueIn(log: Log, name: string): string | number {
  if (name === "algo") return algoOf(log);
  if (name === "case") return isCaseLog(log) ? log.case : `${log.pattern} level ${log.level}`;
  if (isCaseLog(log) && log.labels && Object.hasOwn(log.labels, name)) {
    const label = log.labels[name];
    return typeof label === "number" ? label : String(label);
  }
  return name === "pattern" || name === "level" || name === "method" || name === "language" ? log[name] : "";
}

export function labelOf(key: Key): string {
  const parts = Object.entries(key).map(([name, value]) => {
    if (value === "") return `(no ${name})`;
    return typeof value === "number" || name === "level" ? `${name} ${value}` : value;
  });
  return parts.join(" ") || "all";
}

/** A dimension in any letter case, or else a label. */
export function dimensionNamed(typed: string): string {
  return DIMENSIONS.find((name) => name === typed.trim().toLowerCase()) ?? typed.trim();
}
