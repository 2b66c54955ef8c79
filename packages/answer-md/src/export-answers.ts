import type { Answer, RequiredKey } from "./answer.js";

export interface ExportedAnswer extends Readonly<Record<RequiredKey, string>> {
  /** The Extracted section. */
  readonly answer: string;
  /** The frontmatter's other keys. One that is named `answer` is `frontmatter_answer`. */
  readonly [key: string]: unknown;
}

/** What an evaluator may see: Extracted, of VALID answers only. `leftOut` counts the others by reason. */
export function exportAnswers(answers: Iterable<Answer>): { rows: ExportedAnswer[]; leftOut: Record<string, number> } {
  const rows: ExportedAnswer[] = [];
  const leftOut = new Map<string, number>();
  for (const { frontmatter, extracted, status, reason, extracted_as } of answers) {
    const more = {
      ...(extracted_as && { extracted_as }),
      ...("answer" in frontmatter && { frontmatter_answer: frontmatter.answer }),
    };
    if (status === "VALID") rows.push({ ...frontmatter, ...more, answer: extracted });
    else leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
  }
  return { rows, leftOut: Object.fromEntries(leftOut) };
}
