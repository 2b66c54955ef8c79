import { capDiagnostics, type Finding, fail, isRecord, ok, type Result } from "@kit/core";
import { type Extraction, extractAllJson, extractJson, type JsonSpan } from "@kit/json-repair";
import type { ReplyCode, ReplyDiagnostic } from "./codes.js";
import { findConflict } from "./find-conflict.js";
import { readItem } from "./read-item.js";
import { detailsOf, holdsItems, isExcuse, isFirstObject, itemsOf, oneObjectItems, verdictsOf } from "./read-objects.js";
import { PHASES, type ReplyOptions } from "./step.js";

export interface ParsedReply {
  /** At `end`, when the reply gives one. No verdict is not a "no". */
  readonly verdict?: "yes" | "no";
  /** The reply's first object. */
  readonly analysis?: object;
  /** At `end`: the type, severity, summary and so on. */
  readonly details?: object;
  readonly findings: Finding[];
}

/**
 * Reads one reply, as text or as an object. One that may have had findings which cannot be read is refused,
 * so an empty `findings` always means that the model listed none.
 */
export function parseReply(reply: unknown, options: ReplyOptions): Result<ParsedReply, ReplyCode> {
  const { phase, maxLength, maxDepth, maxDiagnostics } = options;
  if (!PHASES.includes(phase))
    throw new RangeError(`parseReply: phase must be one of ${PHASES.join(", ")}, got ${phase}.`);
  const limits = { maxLength, maxDepth, maxDiagnostics };
  const markers = phase === "end" ? ["END_FINDINGS", "FINDINGS"] : ["FINDINGS", "END_FINDINGS"];
  const wanted = `${markers[0]}={"items":[…]}`;

  const all = extractAllJson(reply, limits);
  let marked: Extraction<unknown> | undefined;
  for (const marker of typeof reply === "string" ? markers.filter((name) => reply.includes(name)) : []) {
    const result = extractJson(reply, { ...limits, marker });
    if (result.diagnostics[0]?.code !== "no-marker") marked ??= result;
  }
  if (marked?.ok === false) return marked;
  if (!all.ok && !marked) return all;

  const diagnostics = mergeDiagnostics(all, marked);
  const warn = (code: ReplyCode, message: string): void =>
    void diagnostics.push({ code, severity: "warning", message });
  const refuse = (code: ReplyCode, message: string): Result<never, ReplyCode> =>
    fail(capDiagnostics([{ code, severity: "error", message }, ...diagnostics], maxDiagnostics));

  const spans = (all.ok ? all.value : []).filter((span) => span.start !== marked?.found.start);
  const objects = spans.map((span) => span.value).filter(isRecord);
  const analysis = objects.find(isFirstObject);
  const unmarked = marked ? undefined : spans.findLast((span) => holdsItems(span.value));
  const oneObject = oneObjectItems(objects);
  const list = marked ?? unmarked;
  const listed = list && itemsOf(list.value);
  if (list && !listed) return refuse("findings-unreadable", `The findings are not a list. Write ${wanted}.`);
  if (!list && (!analysis || (!oneObject && isExcuse(analysis))))
    return refuse("not-an-analysis", `The reply's JSON is not the analysis that was asked for. End it with ${wanted}.`);
  if (!marked && (unmarked || !oneObject)) {
    warn(
      "marker-missing",
      `The reply has no ${wanted}, so ${unmarked ? "its unmarked list was read" : "it lists no findings"}.`,
    );
  }

  const verdicts = phase === "end" ? verdictsOf(objects) : [];
  const verdict = verdicts.length === 1 ? verdicts[0] : undefined;
  const details = phase === "end" ? detailsOf(objects) : undefined;
  const severity = verdict === "yes" && typeof details?.severity === "string" ? details.severity : undefined;
  const items = [...(listed ?? []), ...(oneObject ?? [])];
  const findings = items.flatMap((item) => readItem(item, options, severity, warn) ?? []);

  if (findings.length === 0) {
    const has = (code: ReplyCode): boolean => diagnostics.some((each) => each.code === code);
    const listCodes = (marked ?? all).diagnostics.map(({ code }) => code);
    // At the end, a whole verdict is an answer even when the details after it are not.
    const answered = marked
      ? !isCutList(reply as string, marked)
      : verdict
        ? isWhole(spans, analysis) && !unmarked?.truncated
        : !isDamaged(all);
    if (!answered)
      return refuse(
        "cut-off",
        `The reply is cut off or broken before its findings. Answer in full, ending with ${wanted}.`,
      );
    if (has("item-unreadable") || (list && listCodes.includes("ellipsis"))) {
      return refuse(
        "findings-unreadable",
        `The list of findings holds no item that can be read. Write each out in ${wanted}.`,
      );
    }
  }
  if (phase === "end" && !verdict)
    warn("verdict-missing", 'The reply gives no clear verdict. Start with {"vulnerability_found":"yes"} or "no".');
  if (verdict === "no") {
    const texts = typeof reply === "string" ? spans.map(({ start, end }) => reply.slice(start, end)) : [];
    const conflict = findConflict({
      values: [marked?.value, ...spans.map(({ value }) => value)],
      texts,
      options,
    });
    const what = listed?.length && findings.length > 0 ? "findings are listed" : conflict;
    if (what) warn("verdict-conflict", `The verdict is "no", yet ${what}.`);
  }

  const value = { ...(verdict && { verdict }), ...(analysis && { analysis }), ...(details && { details }), findings };
  // `found` is for the tally.
  const found = spans[0] ?? marked?.found;
  return Object.assign(ok(value, capDiagnostics(diagnostics, maxDiagnostics)), {
    found: found && { place: found.place, start: found.start, end: found.end },
  });
}

/** Both searches read the marked value, and its repairs are told once. */
function mergeDiagnostics(
  all: Result<unknown, ReplyCode>,
  marked: Result<unknown, ReplyCode> | undefined,
): ReplyDiagnostic[] {
  const merged = new Map<string, ReplyDiagnostic>();
  for (const each of [...(marked?.diagnostics ?? []), ...all.diagnostics]) {
    if (each.code !== "no-json")
      merged.set(
        `${each.code} ${each.line} ${each.column}`,
        each.severity === "error" ? { ...each, severity: "warning" } : each,
      );
  }
  return [...merged.values()];
}

/** `{"items":[]` lacks only its last brace. `{"items":[` may have lost anything. */
function isCutList(reply: string, { diagnostics, found }: Extract<Extraction<unknown>, { ok: true }>): boolean {
  return (
    diagnostics.some(({ code }) => code === "truncated") && !reply.slice(found.start, found.end).trimEnd().endsWith("]")
  );
}

function isWhole(spans: readonly JsonSpan[], object: unknown): boolean {
  return spans.some((span) => span.value === object && !span.truncated);
}

function isDamaged({ diagnostics }: Result<unknown, ReplyCode>): boolean {
  return diagnostics.some(({ code }) => ["truncated", "unreadable", "ambiguous", "missing-value"].includes(code));
}
