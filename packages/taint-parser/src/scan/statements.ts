// The statements that touch a line, as they are written. The head of a function, a loop or an `if` counts as one.
import { lineOf } from "../findings/excerpt.js";
import { memo } from "../memo.js";
import type { SourceFile } from "../program/sources.js";
import { type Token, tokenize } from "./parse/tokens.js";

/** Of a longer statement, this many lines are shown on each side of the one that is meant. */
const MOST_LINES_AROUND = 12;
const MOST_TOKENS_SPELLED = 300;
const HAS_HEAD = /^(?:if|for|while|switch)$/;
const STANDS_ALONE = /^(?:else|do)$/;
const STARTS_LABEL = /^(?:case|default)$/;

/** Directives are left out. Brackets that do not pair, as across an `#if`, spoil only their own statement. */
export function splitStatements(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [];
  let current: Token[] = [];
  let [depth, hasValue] = [0, false];
  function end(): void {
    if (current.length > 0) statements.push(current);
    [current, depth, hasValue] = [[], 0, false];
  }
  for (const token of tokens) {
    const { text, directive } = token;
    if (directive) continue;
    const isBlock = depth === 0 && (text === "}" || (text === "{" && !hasValue));
    if (!isBlock) current.push(token);
    const first = current[0]?.text ?? "";
    if (isBlock || (text === ";" && (depth === 0 || first !== "for"))) end();
    else if (text === "(" || text === "[" || text === "{") depth++;
    else if (text === ")" || text === "]" || text === "}") {
      depth = Math.max(0, depth - 1);
      if (depth === 0 && HAS_HEAD.test(first)) end();
    } else if (depth === 0) {
      hasValue ||= text === "=" || text === "return";
      if (STANDS_ALONE.test(text) || (text === ":" && (current.length === 2 || STARTS_LABEL.test(first)))) end();
    }
  }
  end();
  return statements;
}

interface Span {
  readonly start: number;
  readonly end: number;
  readonly firstLine: number;
  readonly lastLine: number;
}

const spansByLine = new WeakMap<SourceFile, Map<number, Span[]>>();

function spansAt(source: SourceFile, line: number): readonly Span[] {
  const byLine = memo(spansByLine, source, () => {
    const spans = new Map<number, Span[]>();
    for (const tokens of splitStatements(tokenize(source.text))) {
      const [first, last] = [tokens[0] as Token, tokens.at(-1) as Token];
      const span = {
        start: first.start,
        end: last.start + last.text.length,
        firstLine: first.line,
        lastLine: last.line,
      };
      for (let at = first.line; at <= last.line; at++) memo(spans, at, (): Span[] => []).push(span);
    }
    return spans;
  });
  return byLine.get(line) ?? [];
}

export function linesOfStatement(source: SourceFile, line: number): { first: number; last: number } {
  const spans = spansAt(source, line);
  return { first: spans[0]?.firstLine ?? line, last: spans.at(-1)?.lastLine ?? line };
}

/** All lines of them, as one. */
export function statementAt(source: SourceFile, line: number): string {
  const { first, last } = linesOfStatement(source, line);
  const [from, to] = [Math.max(first, line - MOST_LINES_AROUND), Math.min(last, line + MOST_LINES_AROUND)];
  const lines = Array.from({ length: to - from + 1 }, (_, index) => lineOf(source, from + index).trim());
  return [from > first && "…", ...lines, to < last && "…"].filter(Boolean).join(" ");
}

export function statementsAt(source: SourceFile, line: number): Token[][] {
  return spansAt(source, line).map(({ start, end }) =>
    tokenize(source.text.slice(start, end)).filter(({ directive }) => !directive),
  );
}

/** Of the statements on a finding's line, the tokens of those that have its sink or, if none does, of all. */
export function statementWith(sink: string, statements: readonly Token[][]): Token[] {
  const name = sink.replace("[]", "");
  const isMeant = ({ text }: Token): boolean => (sink === "loop" ? /^(?:for|while)$/.test(text) : text === name);
  const meant = statements.filter((tokens) => tokens.some(isMeant));
  return (meant.length > 0 ? meant : statements).flat();
}

export function spell(tokens: readonly Token[]): string {
  return tokens
    .slice(0, MOST_TOKENS_SPELLED)
    .map(({ text }) => text)
    .join(" ");
}
