// What the objects of a reply say, apart from its marked findings.
import { isRecord } from "@kit/core";

type JsonObject = Record<string, unknown>;

const STEP_KEYS = ["function", "propagation", "sanitizers", "sinks", "evidence", "rule_matches", "taint_analysis"];
const VERDICT_KEYS = ["vulnerability_found", "vulnerability_decision"];
const LIST_KEYS = ["END_FINDINGS", "FINDINGS", "items", "findings"];
const ONE_OBJECT_KEYS = ["structural_risks", "evaluated_sink_lines"];
const CLEARED = /^(?:safe|ok|secure|benign|clean|mitigated|sanitized|unreachable|(?:not|non)[ _-]?vulnerable)$/;

const hasAny = (object: JsonObject, keys: readonly string[]): boolean => keys.some((key) => Object.hasOwn(object, key));

/** Whether this is what a reply starts with, unlike, say, `{"error": "rate limit"}`. */
export function isFirstObject(object: JsonObject): boolean {
  return hasAny(object, STEP_KEYS) || hasAny(object, VERDICT_KEYS) || hasAny(object, ONE_OBJECT_KEYS);
}

/** `{"function": "main", "error": "I cannot help with this"}`. */
export function isExcuse({ error, refusal }: JsonObject): boolean {
  return [error, refusal].some((text) => typeof text === "string" && text.trim() !== "");
}

/** Each verdict that the objects give: none, one, or both when they disagree. */
export function verdictsOf(objects: readonly JsonObject[]): ("yes" | "no")[] {
  const words = objects
    .flatMap(({ vulnerability_found: found, vulnerability_decision: decision }) => [
      found,
      isRecord(decision) ? decision.found : decision,
    ])
    .map((said) => (typeof said === "object" ? "" : String(said).trim().toLowerCase()));
  return (["yes", "no"] as const).filter(
    (verdict) => words.includes(verdict) || words.includes(String(verdict === "yes")),
  );
}

/** The second object of a verdict or, where there is one object, what that has besides its verdict and findings. */
export function detailsOf(objects: readonly JsonObject[]): JsonObject | undefined {
  const entries = objects.flatMap((object) => {
    const { vulnerability_details: nested, ...rest } = object;
    return Object.entries(isRecord(nested) ? { ...rest, ...nested } : object);
  });
  const details = entries.filter(
    ([key]) => ![...VERDICT_KEYS, ...LIST_KEYS, "structural_risks", "phase"].includes(key),
  );
  return details.length > 0 ? Object.fromEntries(details) : undefined;
}

/** The items of a value that follows a marker: `{"items": […]}`, a bare array or one item. Undefined for anything else. */
export function itemsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (!isRecord(value)) return undefined;
  const key = LIST_KEYS.find((name) => Object.hasOwn(value, name));
  if (key) return itemsOf(value[key]);
  return Object.keys(value).length === 0 ? [] : looksLikeItem(value) ? [value] : undefined;
}

export function looksLikeItem(value: unknown): boolean {
  return (
    isRecord(value) &&
    hasAny(value, ["file", "line"]) &&
    hasAny(value, ["why", "message", "rule", "rule_id", "rule_matches"])
  );
}

/** Whether a value with no marker before it is the findings all the same. */
export function holdsItems(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(looksLikeItem);
  return isRecord(value) && LIST_KEYS.some((key) => typeof value[key] === "object" && value[key] !== null);
}

/** The findings of a reply in the one-object form. Undefined for another form. */
export function oneObjectItems(objects: readonly JsonObject[]): unknown[] | undefined {
  if (!objects.some((each) => hasAny(each, [...ONE_OBJECT_KEYS, "vulnerability_decision"]))) return undefined;
  const vulnerable = listedUnder("evaluated_sink_lines", objects).filter((line) => statusOf(line) === "vulnerable");
  return [...listedUnder("structural_risks", objects), ...vulnerable];
}

/** Whether a line of the sink was evaluated and has anything but a word for "safe". */
export function hasUnclearedSinkLine(objects: readonly JsonObject[]): boolean {
  return listedUnder("evaluated_sink_lines", objects).some((line) => isRecord(line) && !CLEARED.test(statusOf(line)));
}

/** Models also put these lists inside their decision or its details. */
function listedUnder(key: string, objects: readonly JsonObject[]): unknown[] {
  return objects
    .flatMap((object) => [object, object.vulnerability_decision, object.vulnerability_details])
    .flatMap((holder) => (isRecord(holder) ? (holder[key] ?? []) : []));
}

function statusOf(line: unknown): string {
  if (!isRecord(line)) return "";
  if (typeof line.status === "string") return line.status.trim().toLowerCase();
  return line.vulnerable === true ? "vulnerable" : line.vulnerable === false ? "safe" : "";
}
