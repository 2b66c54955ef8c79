import type { Answer, RequiredKey } from "./answer.js";

export interface ExportedAnswer extends Readonly<Record<RequiredKey, string>> {
  /** The Extracted section. */
  readonly answer: string;
}

/** What an evaluator may see: Extracted, of VALID answers only. `leftOut` counts the others by reason. */
export function exportAnswers(answers: Iterable<Answer>): { rows: ExportedAnswer[]; leftOut: Record<string, number> } {
  const rows: ExportedAnswer[] = [];
  const leftOut = new Map<string, number>();
  for (const { frontmatter, extracted, status, reason } of answers) {
    const { case_id, question_id, generated_at, version } = frontmatter;
    if (status === "VALID") rows.push({ case_id, question_id, generated_at, version, answer: extracted });
    else leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
  }
  return { rows, leftOut: Object.fromEntries(leftOut) };
}
