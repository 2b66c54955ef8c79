// A model's reply to a question about findings.
import { type FindingMeta, fail, isRecord, ok, type Result } from "@kit/core";
import { extractAllJson } from "@kit/json-repair";
import { type ParsedReply, parseReply } from "../../reply/parse-reply.js";
import type { ReplyOptions } from "../../reply/step.js";

export type Review = NonNullable<FindingMeta["review"]>;

const CONFIRMS = /^(?:confirm(?:ed)?|yes|true(?: positive)?|valid|real)$/;
const DOUBTS = /^(?:doubt(?:ed|ful)?|no|false(?: positive)?|invalid|rejected)$/;
const TEMPLATE = /^<.*>$/;

/** `details` is the reviews, in the order of the findings. A reply that lacks one of the `count` is refused. */
export function readReview(
  text: string,
  count: number,
  options: ReplyOptions,
): Result<ParsedReply & { details: Review[] }> {
  const read = extractAllJson(text);
  if (!read.ok) return read;
  const values = read.value.map(({ value }) => value);
  const listed = values
    .flatMap((value) => (isRecord(value) && "reviews" in value ? value.reviews : value))
    .filter(isRecord);
  const reviews = Array.from({ length: count }, (_, index) =>
    reviewOf(listed.filter((item) => numberOf(item) === index + 1)),
  );
  const missing = reviews.flatMap((review, index) => (review ? [] : index + 1));
  if (missing.length > 0) {
    const message = `Give one review of each finding, "confirmed" or else "doubted" with a reason. These have none: ${missing.join(", ")}.`;
    return fail({ code: "review-missing", severity: "error", message });
  }
  const items = values.flatMap((value) => (isRecord(value) && Array.isArray(value.added) ? value.added : []));
  const added = parseReply(`FINDINGS=${JSON.stringify({ items })}`, options);
  if (!added.ok) return added;
  // An item that only repeats the template adds nothing, and takes nothing from the reviews.
  const notes = [...read.diagnostics, ...added.diagnostics.filter(({ code }) => code !== "template-item")];
  return ok({ details: reviews as Review[], findings: added.value.findings }, notes);
}

function numberOf(item: Record<string, unknown>): number {
  return Number(/^\D*(\d+)\D*$/.exec(String(item.finding ?? item.id ?? item.number))?.[1]);
}

/** Undefined when there is no verdict, there are two, or a doubt has no reason. */
function reviewOf(items: readonly Record<string, unknown>[]): Review | undefined {
  const verdicts = new Set(
    items.map(({ verdict }) => {
      const word = String(verdict).trim().toLowerCase().replaceAll("_", " ");
      return CONFIRMS.test(word) ? "confirmed" : DOUBTS.test(word) ? "doubted" : undefined;
    }),
  );
  const [verdict] = verdicts;
  const given = items[0]?.reason ?? items[0]?.why;
  const reason = typeof given === "string" && !TEMPLATE.test(given.trim()) ? given.trim() : "";
  if (verdicts.size !== 1 || !verdict || (verdict === "doubted" && !reason)) return undefined;
  return reason ? { verdict, reason } : { verdict };
}
