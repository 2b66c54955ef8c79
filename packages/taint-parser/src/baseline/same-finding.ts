// When a finding of today is one that the baseline had. Lines, comments, spacing and the names of locals may differ.
import type { Finding } from "@kit/core";
import { fingerprintFindings } from "@kit/report";
import { primaryRule } from "../findings/identity.js";
import { memo } from "../memo.js";
import { outlineOf } from "../program/outline.js";
import { openSource, type Sources } from "../program/sources.js";
import { isName, type Token, tokenize } from "../scan/parse/tokens.js";
import { spell, splitStatements, statementWith } from "../scan/statements.js";
import type { Likeness } from "./pair-up.js";

/** The end of a comment that began above the lines that a finding keeps. */
const REST_OF_COMMENT = /^(?:(?!\/\*).)*?\*\//s;

/** An analysis that has no `statement` has the lines around the finding. */
function statementOf({ meta: { statement, code }, line, sink_function: sink }: Finding): string {
  if (typeof statement === "string") return statement;
  const text = code?.text.replace(REST_OF_COMMENT, (comment) => comment.replace(/[^\n]/g, "")) ?? "";
  const own = line - (code?.start_line ?? 1) + 1;
  const isOnLine = (tokens: Token[]): boolean =>
    (tokens[0] as Token).line <= own && own <= (tokens.at(-1) as Token).line;
  return spell(statementWith(sink, splitStatements(tokenize(text)).filter(isOnLine)));
}

const isMember = (before: Token | undefined): boolean => before?.text === "." || before?.text === "->";

interface Code {
  /** Other than members. */
  readonly names: ReadonlySet<string>;
  /** Its tokens, with a space on each side of each. */
  readonly spelled: string;
}

/** Null for a function that is gone. */
function codeOf(sources: Sources, file: string, name: string): Code | null {
  const source = openSource(sources, file);
  const definitions = source ? outlineOf(source).definitions.filter((each) => each.name === name) : [];
  if (!source || definitions.length === 0) return null;
  const tokens = definitions.flatMap(({ startLine, endLine }) =>
    tokenize(source.text.slice(source.lines.lineStart(startLine), source.lines.lineEnd(endLine))),
  );
  return {
    names: new Set(tokens.flatMap((token, at) => (isMember(tokens[at - 1]) ? [] : token.text))),
    spelled: ` ${tokens.map(({ text }) => text).join(" ")} `,
  };
}

/** What says which data a statement uses: its names, and its indices, as in `argv[1]`. */
function operandsOf(statement: string): string[] {
  return tokenize(statement).flatMap((token, at, all) =>
    isName(token) || all[at - 1]?.text === "[" ? token.text : [],
  );
}

/** The closest first. `sources` gives today's code. */
export function likenessesOfFindings(sources: Sources): Likeness<Finding>[] {
  const [statements, functions] = [new Map<Finding, string>(), new Map<string, Code | null>()];
  const spelled = (finding: Finding): string => memo(statements, finding, () => statementOf(finding));
  const placeOf = (finding: Finding): string => JSON.stringify([finding.file, finding.function]);
  const codeAround = (finding: Finding): Code | null =>
    memo(functions, placeOf(finding), () => codeOf(sources, finding.file, finding.function));
  const sharesRule = (old: Finding, now: Finding): boolean =>
    [primaryRule(old), ...old.rule_matches.rule_id].includes(primaryRule(now));

  /** A name has been changed, and not just swapped for another, when the function no longer has it. */
  function isRenamed(old: Finding, now: Finding): boolean {
    const [before, after] = [tokenize(spelled(old)), tokenize(spelled(now))];
    const isGone = (token: Token, at: number): boolean =>
      isName(token) && isName(after[at]) && before[at + 1]?.text !== "(" && !codeAround(now)?.names.has(token.text);
    return (
      before.length > 0 &&
      before.length === after.length &&
      before.every((token, at) => token.text === after[at]?.text || isGone(token, at))
    );
  }

  /** The old statement is gone, and the new one does the same to the same data, as with another literal or a cast. */
  function isEdited(old: Finding, now: Finding): boolean {
    const [before, after] = [operandsOf(spelled(old)), new Set(operandsOf(spelled(now)))];
    return (
      old.sink_function === now.sink_function &&
      before.length > 0 &&
      before.every((operand) => after.has(operand)) &&
      !codeAround(now)?.spelled.includes(` ${spelled(old)} `)
    );
  }

  return [
    { keyOf: (finding) => fingerprintFindings([finding])[0] },
    { keyOf: (finding) => (spelled(finding) ? placeOf(finding) + spelled(finding) : undefined), fits: sharesRule },
    { keyOf: placeOf, fits: (old, now) => sharesRule(old, now) && isRenamed(old, now) },
    { keyOf: placeOf, fits: (old, now) => sharesRule(old, now) && isEdited(old, now) },
    // Its function has another name, or lies in another file.
    {
      keyOf: (finding, side) => (side === "old" && codeAround(finding) ? undefined : spelled(finding) || undefined),
      fits: sharesRule,
    },
  ];
}
