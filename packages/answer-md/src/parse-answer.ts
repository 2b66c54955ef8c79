import { capDiagnostics, createLineIndex, type Diagnostic, fail, ok, quote, type Result } from "@kit/core";
import { type Answer, type AnswerCode, MAX_LENGTH, type Report, type RequiredKey } from "./answer.js";
import { cutByHeadings, cutByLengths, HEADING, headingsIn } from "./cut-sections.js";
import { readFrontmatter } from "./read-frontmatter.js";
import { readMetadata } from "./read-metadata.js";
import { answerOfTestkit, cutTestkitSections, isTestkitForm, withQuotedReason } from "./read-testkit.js";

export interface ParseOptions {
  /** More names for the four keys, such as `{ scenario: "case_id" }`. */
  readonly aliases?: Readonly<Record<string, RequiredKey>>;
  /** In UTF-16 code units. Default 16 Mi. */
  readonly maxLength?: number;
  /** Per code; one more counts the rest. Default 100. */
  readonly maxDiagnostics?: number;
}

const AT_HEADING = new RegExp(HEADING, "iy");

/** Reads an answer.md. The answer comes back exactly as it was written, or with a warning that says why it may not. */
export function parseAnswer(
  text: string,
  { aliases = {}, maxLength = MAX_LENGTH, maxDiagnostics }: ParseOptions = {},
): Result<Answer, AnswerCode> {
  if (typeof text !== "string")
    return fail({ code: "not-text", severity: "error", message: `Expected text, got ${typeof text}.` });
  if (text.length > maxLength)
    return fail({
      code: "too-large",
      severity: "error",
      message: `The file is over the limit of ${maxLength} characters (option maxLength).`,
    });
  const diagnostics: Diagnostic<AnswerCode>[] = [];
  const lines = createLineIndex(text);
  const report: Report = (code, at, message, severity = "error") =>
    void diagnostics.push({ code, severity, message, ...lines.positionAt(at) });

  const opening = /^\s*---[ \t]*(\r?)\n/.exec(text);
  const closer = /\n---[ \t]*\r?(?:\n|$)/g;
  closer.lastIndex = (opening?.[0].length ?? 1) - 1;
  const closing = opening && closer.exec(text);
  if (!opening || !closing) {
    const cause = text.startsWith("---\r") && !opening ? " Its lines end with CR alone: save it with LF or CRLF." : "";
    report("frontmatter-missing", 0, `The file must start with frontmatter between two lines of "---".${cause}`);
    return fail(diagnostics);
  }
  const [yamlStart, bodyStart, isCrlf] = [opening[0].length, closer.lastIndex, opening[1] === "\r"];
  const yaml = text.slice(yamlStart, closing.index + 1);
  let answer: Answer | undefined;
  if (isTestkitForm(text.slice(bodyStart))) {
    const frontmatter = readFrontmatter(withQuotedReason(yaml), yamlStart, aliases, report, true);
    const sections = cutTestkitSections(text.slice(bodyStart), bodyStart, isCrlf, report);
    answer = frontmatter && sections && answerOfTestkit(frontmatter, sections, report);
  } else {
    const frontmatter = readFrontmatter(yaml, yamlStart, aliases, report);
    const content = readContent(text, bodyStart, isCrlf, report);
    answer = frontmatter && content && { frontmatter, ...content };
  }
  const capped = capDiagnostics(diagnostics, maxDiagnostics);
  return answer && !capped.some(({ severity }) => severity === "error") ? ok(answer, capped) : fail(capped);
}

function readContent(
  text: string,
  from: number,
  crlf: boolean,
  report: Report,
): Omit<Answer, "frontmatter"> | undefined {
  const kindAt = (at: number): string | undefined => {
    AT_HEADING.lastIndex = at;
    const match = AT_HEADING.exec(text);
    return match ? (match[1]?.toLowerCase() ?? "metadata") : undefined;
  };
  function misplaced(kind: "extracted" | "metadata", heading: string, at: number): undefined {
    const elsewhere = headingsIn(text.slice(from)).findLast((each) => each.kind === kind);
    if (elsewhere)
      report(
        "section-misplaced",
        from + elsewhere.start,
        `The sections must come as Extracted, Raw, Metadata, with nothing before or after; ${quote(heading)} is out of place.`,
      );
    else report(`${kind}-section-missing`, at, `There is no ${quote(heading)} section.`);
  }
  const first = text.length - text.slice(from).trimStart().length;
  if (kindAt(first) !== "extracted") return misplaced("extracted", "# Answer (Extracted)", first);
  const bodyStart = AT_HEADING.lastIndex;
  const last = text.lastIndexOf("\n#") + 1;
  if (kindAt(last) !== "metadata") return misplaced("metadata", "# Metadata", text.length);
  const metadata = readMetadata(text.slice(AT_HEADING.lastIndex), AT_HEADING.lastIndex, report);
  if (!metadata) return undefined;

  const { status, reason, dom_anchor, extracted_len, raw_len } = metadata;
  const written = text.slice(bodyStart, last);
  const body = crlf ? written.replaceAll("\r\n", "\n") : written;
  // In a CRLF file, the lengths tell whether the answer's own line breaks were LF or CRLF.
  const fitted =
    cutByLengths(body, extracted_len, raw_len) ?? (crlf ? cutByLengths(written, extracted_len, raw_len) : undefined);
  const sections = fitted ?? cutByHeadings(body, raw_len !== null);
  const at = metadata.at("extracted_len");
  if (!sections)
    return void report(
      "lengths-ambiguous",
      at,
      "The lengths do not fit the sections, and the headings can be read in more than one way.",
    );
  if (!fitted)
    report(
      "lengths-mismatch",
      at,
      "The lengths do not fit the sections, so the file was changed after it was written. It was read by its headings.",
      "warning",
    );
  else if (!fitted.certain)
    report(
      "edges-ambiguous",
      bodyStart,
      "Blank lines were added around a section that starts or ends with its own, so those may be misplaced.",
      "warning",
    );
  if (status === "INVALID" && sections.raw === null) {
    report(
      "raw-section-missing",
      metadata.at("status"),
      'Status is INVALID but there is no "# Answer (Raw)" section. Add it above "# Metadata".',
    );
  }
  return { extracted: sections.extracted, raw: sections.raw, status, reason, dom_anchor };
}
