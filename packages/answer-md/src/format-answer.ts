import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import { stringify } from "yaml";
import { type Answer, type AnswerCode, countCodePoints } from "./answer.js";
import { type ParseOptions, parseAnswer } from "./parse-answer.js";

export interface FormatOptions extends Pick<ParseOptions, "maxLength"> {
  /** `normal` writes Raw only when the status is INVALID, and `debug` always. Default `normal`. */
  readonly profile?: "normal" | "debug";
}

/** The text of an answer.md. It is read back before it is given, so what the reader would refuse is refused here. */
export function formatAnswer(
  answer: Answer,
  { profile = "normal", maxLength }: FormatOptions = {},
): Result<string, AnswerCode> {
  if (profile !== "normal" && profile !== "debug")
    throw new RangeError(`formatAnswer: profile must be "normal" or "debug", got ${profile}.`);
  const refuse = (code: AnswerCode, key: string, message: string): Result<never, AnswerCode> =>
    fail({ code, severity: "error", message, path: [key] });
  const { frontmatter, extracted, status, reason, dom_anchor, extracted_as } = answer;
  if (typeof extracted !== "string" || typeof (answer.raw ?? "") !== "string")
    return refuse("not-text", typeof extracted === "string" ? "raw" : "extracted", "The answer must be text.");
  for (const [key, code] of [
    ["status", "status-invalid"],
    ["reason", "reason-invalid"],
    ["dom_anchor", "anchor-invalid"],
  ] as const) {
    const value: unknown = answer[key];
    if (typeof value !== "string" || /[\r\n]/.test(value) || value !== value.trim())
      return refuse(code, key, `${key} must be one line of text, with no space at either end.`);
  }
  const raw = profile === "debug" || status.toUpperCase() === "INVALID" ? (answer.raw ?? null) : null;
  let yaml: string;
  try {
    // As YAML 1.1 too, an id such as `no` or `1:30` must stay text.
    yaml = stringify(
      { ...frontmatter, ...(extracted_as && { extracted_as }) },
      {
        lineWidth: 0,
        blockQuote: false,
        aliasDuplicateObjects: false,
        compat: "yaml-1.1",
      },
    );
  } catch (error) {
    return refuse(
      "frontmatter-invalid",
      "frontmatter",
      `The frontmatter cannot be written as YAML: ${(error as Error).message}.`,
    );
  }
  const text = `---
${yaml.replace(/^generated_at: "([\dT:.+Z-]{19,})"$/m, "generated_at: $1")}---

# Answer (Extracted)
${extracted}

${raw === null ? "" : `# Answer (Raw)\n${raw}\n\n`}# Metadata
- status: ${status}
- reason: ${reason}
- extracted_len: ${countCodePoints(extracted)}
- raw_len: ${raw === null ? null : countCodePoints(raw)}
- dom_anchor: ${dom_anchor}
`;
  const back = parseAnswer(text, { maxLength });
  if (!back.ok) return back;
  const omitted: Diagnostic<AnswerCode> = {
    code: "raw-omitted",
    severity: "info",
    message: 'Raw was not written, as the status is VALID. The profile "debug" keeps it.',
  };
  return ok(text, raw === null && answer.raw != null ? [...back.diagnostics, omitted] : back.diagnostics);
}
