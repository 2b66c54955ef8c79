import type { FunctionRange } from "@kit/code-extractor";
import type { Finding, FindingMeta } from "@kit/core";
import { CONTEXT, codeAround } from "../findings/excerpt.js";
import { withId } from "../findings/identity.js";
import { memo } from "../memo.js";
import { baseName } from "../program/names.js";
import { outlineOf } from "../program/outline.js";
import { openSource, type SourceFile, type Sources } from "../program/sources.js";
import { findExcerpt, type LineRange, type Tokens, tokensOf } from "./match-excerpt.js";

/**
 * Holds each finding against the source, and sets `meta.grounding` and `meta.code`. It looks for the quoted
 * `code_excerpt` or, when there is none, for a call of the sink. It never drops a finding.
 */
export function groundFindings(findings: readonly Finding[], sources: Sources): Finding[] {
  const files = new Map<string, SourceFile | null>();
  const tokens = new Map<string, Tokens>();
  return findings.map((finding) => {
    const file = memo(files, finding.file, () => openSource(sources, finding.file) ?? null);
    const excerpt = finding.meta.code_excerpt ?? "";
    const quoted = /[\p{L}\d]/u.test(excerpt);
    if (!file) return { ...finding, meta: { ...finding.meta, grounding: "unchecked" } };
    if (!quoted && !/^[\w:]+$/.test(finding.sink_function))
      return placed(finding, file, finding.line, { grounding: "unchecked" });

    const scope = functionOf(finding, file);
    const { startLine, endLine } = scope ?? {
      startLine: Math.max(1, finding.line - CONTEXT),
      endLine: finding.line + CONTEXT,
    };
    const text = (): string => file.text.slice(file.lines.lineStart(startLine), file.lines.lineEnd(endLine));
    const places: readonly LineRange[] = quoted
      ? findExcerpt(
          excerpt,
          memo(tokens, `${startLine} ${endLine} ${finding.file}`, () => tokensOf(text(), startLine)),
        )
      : (outlineOf(file).calls.get(baseName(finding.sink_function)) ?? []).filter(
          ({ line }) => line >= startLine && line <= endLine,
        );

    if (places.some(({ line, endLine: last }) => finding.line >= line && finding.line <= last)) {
      return placed(finding, file, finding.line, {
        grounding: finding.meta.moved_from === undefined ? "confirmed" : "moved",
      });
    }
    const [only, ...others] = new Set(places.map(({ line }) => line));
    if (!scope || only === undefined || others.length > 0)
      return placed(finding, file, finding.line, { grounding: "not-found" });
    return placed(finding, file, only, { grounding: "moved", moved_from: finding.line });
  });
}

/** The nearest definition of the function that the finding names or, when the file has none, the function at its line. */
function functionOf({ function: name, line }: Finding, file: SourceFile): FunctionRange | undefined {
  const distance = ({ startLine, endLine }: FunctionRange): number => Math.max(0, startLine - line, line - endLine);
  const { definitions, named } = outlineOf(file);
  const sameName = named.get(baseName(name));
  return sameName
    ? sameName.reduce((a, b) => (distance(b) < distance(a) ? b : a))
    : definitions.findLast((each) => distance(each) === 0);
}

function placed(finding: Finding, file: SourceFile, line: number, notes: FindingMeta): Finding {
  return withId({ ...finding, line, meta: { ...finding.meta, ...notes, ...codeAround(file, line) } });
}
