// The looser form that gov-llm-e2e-testkit writes, `schema_version: v0.1r+`. It is only read.
import { type Answer, countCodePoints, type Frontmatter, type Report } from "./answer.js";

const heading = (title: string): string => String.raw`##[ \t]+${title.replace(/[()]/g, "\\$&")}[ \t]*\n`;
const OPEN_FENCE = String.raw`\s*\`\`\`text[ \t]*\n`;
const CLOSE_FENCE = String.raw`\n\`\`\`[ \t]*\n\s*`;
const START = new RegExp(String.raw`^\s*${heading("Question")}`, "i");
const EXTRACTED = new RegExp(String.raw`\n${heading("Answer (Extracted)")}${OPEN_FENCE}`, "gi");
const RAW = new RegExp(`${CLOSE_FENCE}${heading("Answer (Raw)")}${OPEN_FENCE}`, "gi");
const CITATIONS = new RegExp(`${CLOSE_FENCE}${heading("Citations (As Displayed)")}`, "gi");
const NOTES = new RegExp(`^${heading("Observation Notes (Optional)")}`, "gim");
const METADATA = new RegExp(`^${heading("Metadata (Observed)")}`, "gim");
const LONGEST_REASON = 64;
const NO_ITEM = /^\(none(?: observed)?\)$/;

export interface TestkitSections {
  readonly extracted: string;
  readonly raw: string;
  /** They join the frontmatter, so that our own form can hold them. */
  readonly kept: {
    readonly question_text: string;
    readonly citations: readonly string[];
    readonly observation_notes: readonly string[];
    readonly observed: Readonly<Record<string, string>>;
  };
}

/** `body` is what follows the frontmatter. */
export function isTestkitForm(body: string): boolean {
  return START.test(body.slice(0, 1000).replaceAll("\r\n", "\n"));
}

/** `result_reason` is written unquoted, and is often an exception's message of several lines. */
export function withQuotedReason(yaml: string): string {
  const key = "\nresult_reason:";
  const [from, to] = [yaml.indexOf(key) + key.length, yaml.lastIndexOf("\naborted_run:")];
  const reason = from >= key.length && to > from ? yaml.slice(from, to).replaceAll("\r\n", "\n").trim() : "";
  return reason ? `${yaml.slice(0, from)} ${JSON.stringify(reason)}${yaml.slice(to)}` : yaml;
}

/** Its fences are not lengthened for those inside, so sections are told by whole runs of fence and heading. */
export function cutTestkitSections(
  written: string,
  at: number,
  isCrlf: boolean,
  report: Report,
): TestkitSections | undefined {
  const body = isCrlf ? written.replaceAll("\r\n", "\n") : written;
  const all = (pattern: RegExp, text: string): RegExpExecArray[] => [...text.matchAll(pattern)];
  const endOf = (match: RegExpExecArray): number => match.index + match[0].length;
  const [opening] = all(EXTRACTED, body);
  if (!opening)
    return void report(
      "extracted-section-missing",
      at,
      'There is no "## Answer (Extracted)" section with a text fence.',
    );
  const closing = all(CITATIONS, body).at(-1);
  const tail = closing ? body.slice(endOf(closing)) : "";
  const metadata = all(METADATA, tail).at(-1);
  if (!closing || !metadata)
    return void report(
      "metadata-section-missing",
      at + written.length,
      'The file does not end with "## Citations (As Displayed)" and "## Metadata (Observed)". It may be cut off.',
    );

  const observed = Object.fromEntries(
    all(/^- (\w+):[ \t]*(.*)$/gm, tail.slice(endOf(metadata))).map(([, key = "", value = ""]) => [key, value.trim()]),
  );
  const answers = body.slice(endOf(opening), Math.max(endOf(opening), closing.index));
  const between = chooseCut(answers, all(RAW, answers), Number(observed.dom_text_len));
  if (between === "none")
    return void report("raw-section-missing", at, 'There is no "## Answer (Raw)" section with a text fence.');
  if (between === "several")
    return void report(
      "lengths-ambiguous",
      at,
      "An answer holds the headings of this form, and dom_text_len does not tell where it ends.",
    );

  const notes = all(NOTES, tail.slice(0, metadata.index)).at(-1);
  return {
    extracted: answers.slice(0, between.index),
    raw: answers.slice(endOf(between)),
    kept: {
      question_text: body.slice(0, opening.index).replace(START, "").trim(),
      citations: itemsOf(tail.slice(0, (notes ?? metadata).index)),
      observation_notes: notes ? itemsOf(tail.slice(endOf(notes), metadata.index)) : [],
      observed,
    },
  };
}

function chooseCut(
  answers: string,
  cuts: readonly RegExpExecArray[],
  length: number,
): RegExpExecArray | "none" | "several" {
  if (cuts.length < 2) return cuts[0] ?? "none";
  let [counted, from] = [0, 0];
  for (const cut of cuts) {
    counted += countCodePoints(answers.slice(from, cut.index));
    from = cut.index;
    if (counted === length) return cut;
  }
  return "several";
}

function itemsOf(list: string): string[] {
  return `\n${list}`
    .split("\n- ")
    .map((item) => item.trim())
    .filter((item) => item !== "" && !NO_ITEM.test(item));
}

/** VALID takes an answer that was both received and extracted. */
export function answerOfTestkit(
  frontmatter: Frontmatter,
  { extracted, raw, kept }: TestkitSections,
  report: Report,
): Answer | undefined {
  const stated = String(frontmatter.extracted_status).toUpperCase();
  if (stated !== "VALID" && stated !== "INVALID")
    return void report("status-invalid", 0, "The frontmatter's extracted_status must be VALID or INVALID.");
  const result = String(frontmatter.result_status ?? "success").toLowerCase();
  const failure =
    result === "success" ? undefined : result.replace(/[^a-z\d]+/g, "-").slice(0, LONGEST_REASON) || "unknown";
  const reason = failure ?? (!extracted.trim() ? "empty" : stated === "VALID" ? "ok" : "not-extracted");
  const status = reason === "ok" ? "VALID" : "INVALID";
  if (status !== stated)
    report("status-lowered", 0, `extracted_status is VALID, but the answer is read as INVALID: ${reason}.`, "warning");
  const dom_anchor = kept.observed.anchor_dom_selector || "N/A";
  return { frontmatter: { ...frontmatter, ...kept }, extracted, raw, status, reason, dom_anchor };
}
