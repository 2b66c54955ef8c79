// The lines that a question shows. They are chosen by how much they tell, until the budget is spent.
import type { Finding, TokenCounter } from "@kit/core";
import { lineOf } from "../../findings/excerpt.js";
import { memo } from "../../memo.js";
import { holdsLine, outlineOf } from "../../program/outline.js";
import { openSource, type SourceFile, type Sources } from "../../program/sources.js";
import { fencedCode } from "../harness/prompts.js";

/** A call or a condition may go on for this many lines. */
const LINES_AFTER = 2;
/** What a line's number and line break cost. */
const TOKENS_PER_LINE = 3;
const CONDITION = /\b(?:if|for|while|switch|assert)\b/;

interface Line {
  readonly source: SourceFile;
  readonly line: number;
}

export interface Excerpts {
  /** In fences, with line numbers. */
  readonly text: string;
  /** The findings whose own lines are in it. */
  readonly shown: readonly Finding[];
}

/** The findings are all in one function of `source`. `costOf` is what listing a finding takes. */
export function chooseExcerpts(
  findings: readonly Finding[],
  source: SourceFile,
  {
    sources,
    budget,
    countTokens,
    costOf,
  }: { sources: Sources; budget: number; countTokens: TokenCounter; costOf: (finding: Finding) => number },
): Excerpts {
  const chosen = new Map<SourceFile, Set<number>>();
  let left = budget;
  function add({ source: file, line }: Line, extra = 0): boolean {
    const lines = memo(chosen, file, () => new Set<number>());
    const isNew = !lines.has(line) && line >= 1 && line <= file.lines.lineCount();
    const cost = extra + (isNew ? countTokens(lineOf(file, line)) + TOKENS_PER_LINE : 0);
    if (cost > left) return false;
    left -= cost;
    if (isNew) lines.add(line);
    return true;
  }

  const shown = findings.filter((finding) => add({ source, line: finding.line }, costOf(finding)));
  const own = shown.map(({ line }): Line => ({ source, line }));
  // The last steps of every path come before the earlier ones of any.
  const steps = shown
    .flatMap(({ meta }) => (meta.data_path ?? []).toReversed().map((step, distance) => ({ step, distance })))
    .sort((a, b) => a.distance - b.distance)
    .flatMap(({ step: { file, line } }) => {
      const opened = openSource(sources, file);
      return opened ? { source: opened, line } : [];
    });
  const body = linesOfFunction(source, own);
  const conditions = body.filter((each) => CONDITION.test(lineOf(source, each.line)));
  const withNext = (lines: readonly Line[]): Line[] =>
    lines.flatMap((each) =>
      Array.from({ length: LINES_AFTER + 1 }, (_, after) => ({ ...each, line: each.line + after })),
    );
  const head = body.reduce((first, each) => (each.line < first.line ? each : first), own[0] ?? { source, line: 1 });
  for (const line of [
    ...withNext(own),
    ...steps,
    ...withNext([head]),
    ...withNext(conditions),
    ...withNext(steps),
    ...body,
  ])
    add(line);
  return {
    shown,
    text: [...chosen].flatMap(([file, lines]) => (lines.size > 0 ? write(file, lines) : [])).join("\n\n"),
  };
}

/** Those nearest to a finding first, and those before it ahead of those after. */
function linesOfFunction(source: SourceFile, findings: readonly Line[]): Line[] {
  const [first] = findings;
  const found = first && outlineOf(source).definitions.findLast((each) => holdsLine(each, first.line));
  if (!found) return [];
  const last = findings.at(-1)?.line ?? first.line;
  const range = (from: number, to: number): number[] =>
    Array.from({ length: to - from + 1 }, (_, index) => from + index);
  return [...range(found.startLine, Math.min(last, found.endLine)).reverse(), ...range(last + 1, found.endLine)].map(
    (line) => ({ source, line }),
  );
}

function write(source: SourceFile, chosen: ReadonlySet<number>): string {
  const lines = [...chosen].sort((a, b) => a - b);
  const code = lines.map(
    (line, index) => `${index > 0 && lines[index - 1] !== line - 1 ? "…\n" : ""}${line}: ${lineOf(source, line)}`,
  );
  return `${JSON.stringify(source.file)}:\n${fencedCode(code.join("\n"))}`;
}
