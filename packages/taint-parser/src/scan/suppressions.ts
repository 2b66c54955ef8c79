// A comment `kit-ignore RULE: reason` silences one finding: on its own line of code or, standing alone, on the next.
import type { Diagnostic, Finding } from "@kit/core";
import { primaryRule } from "../findings/identity.js";
import { groupBy } from "../group-by.js";
import type { SourceFile } from "../program/sources.js";
import { type Token, tokenize } from "./parse/tokens.js";
import { linesOfStatement } from "./statements.js";

const MARK = /kit-ignore/i;
/** `first`: the mark is the first word of a comment, or of one of its lines. */
const IGNORE = /kit-ignore\b(?:(?<first>)(?<=(?:^[ \t*]*|\/[/*][ \t*/!]*)kit-ignore)|)(?<rest>.*?)(?:\*\/|$)/gim;
const RULE_AND_REASON = /^[ \t]+(?<rule>[^\s:,]+)[ \t]*:\s*(?<reason>\S.*)$/;

type IgnoreDiagnostic = Diagnostic<"unused-ignore" | "invalid-ignore">;

interface Comment {
  readonly line: number;
  /** The line of code that it speaks of. */
  readonly target: number;
  readonly isFirst: boolean;
  /** What follows the mark. */
  readonly rest: string;
}

/** A model's finding may have any key, so only a traced one counts. */
export function isSuppressed({ meta }: Finding): boolean {
  return meta.data_path !== undefined && meta.suppression !== undefined;
}

/** Comments are what lies between two tokens. */
function commentsIn({ text, lines }: SourceFile): Comment[] {
  const tokens = tokenize(text).flatMap((token) => [token, ...(token.directive ?? [])]);
  return [...tokens, undefined].flatMap((next, index) => {
    const before: Token | undefined = tokens[index - 1];
    const start = before ? before.start + before.text.length : 0;
    const gap = text.slice(start, next?.start);
    return [...(MARK.test(gap) ? gap.matchAll(IGNORE) : [])].map((match) => {
      const { line } = lines.positionAt(start + match.index);
      const target = before?.line === line ? line : (next?.line ?? line);
      return { line, target, isFirst: match.groups?.first !== undefined, rest: match.groups?.rest?.trimEnd() ?? "" };
    });
  });
}

const canonical = (rule: string): string => rule.toLowerCase().replaceAll("-", "_");
const linesOf = ({ line, meta }: Finding): readonly number[] => meta.merged_lines ?? [line];

export function applySuppressions(
  findings: readonly Finding[],
  files: readonly SourceFile[],
): { findings: Finding[]; diagnostics: IgnoreDiagnostic[] } {
  const byFile = groupBy(findings, ({ file }) => file);
  const silenced = new Map<Finding, NonNullable<Finding["meta"]["suppression"]>>();
  const diagnostics: IgnoreDiagnostic[] = [];
  for (const source of files.filter(({ text }) => MARK.test(text))) {
    const placed = (byFile.get(source.file) ?? []).flatMap((finding) =>
      linesOf(finding).map((line) => ({ finding, line })),
    );
    const byStatement = groupBy(placed, ({ line }) => linesOfStatement(source, line).first);
    for (const { line, target, isFirst, rest } of commentsIn(source)) {
      const tell = (code: IgnoreDiagnostic["code"], message: string): void => {
        diagnostics.push({ code, severity: "warning", message, file: source.file, line });
      };
      const { rule, reason } = RULE_AND_REASON.exec(rest)?.groups ?? {};
      if (!isFirst && !rule) continue;
      if (!isFirst || !rule || !reason) {
        tell(
          "invalid-ignore",
          'This comment silences nothing. Write "kit-ignore RULE: reason" at its start, with one rule.',
        );
        continue;
      }
      // A formatter may wrap the statement, so any of its lines will do. The comment's own comes first.
      const open = (byStatement.get(linesOfStatement(source, target).first) ?? [])
        .toSorted((a, b) => Number(b.line === target) - Number(a.line === target))
        .map(({ finding }) => finding)
        .filter((finding) => !silenced.has(finding));
      const isRule = (name: string): boolean => canonical(name) === canonical(rule);
      const meant =
        open.find((each) => isRule(primaryRule(each))) ?? open.find((each) => each.rule_matches.rule_id.some(isRule));
      if (meant) silenced.set(meant, { reason, line });
      else {
        const remedy = open[0]
          ? `Did you mean ${primaryRule(open[0])}?`
          : "Remove it, or move it to the finding's line.";
        tell("unused-ignore", `This comment silences nothing: line ${target} has no ${rule} finding for it. ${remedy}`);
      }
    }
  }
  const marked = (finding: Finding): Finding =>
    silenced.has(finding) ? { ...finding, meta: { ...finding.meta, suppression: silenced.get(finding) } } : finding;
  return { findings: findings.map(marked), diagnostics };
}
