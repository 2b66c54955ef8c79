// When a finding of today is one that the baseline had. Lines, comments, spacing and the names of locals may differ.
import type { Finding } from "@kit/core";
import { fingerprintFindings } from "@kit/report";
import { primaryRule } from "../findings/identity.js";
import { memo } from "../memo.js";
import { isName, type Token, tokenize } from "../scan/parse/tokens.js";
import { spell, splitStatements, statementWith } from "../scan/statements.js";
import type { Matcher } from "./pair-up.js";
import { isMember, type TodaysCode } from "./todays-code.js";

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

/** A name that may be a local's: no member, and no function that is called. */
const mayBeLocal = (token: Token, at: number, all: readonly Token[]): boolean =>
  isName(token) && !isMember(all[at - 1]) && all[at + 1]?.text !== "(";

interface Statement {
  readonly spelled: string;
  /** With no names of locals, and then those names. */
  readonly shape: string;
  readonly locals: readonly string[];
  /** What says which data it uses: its names, and its indices, as in `argv[1]`. */
  readonly operands: readonly string[];
}

function readStatement(finding: Finding): Statement {
  const spelled = statementOf(finding);
  const tokens = tokenize(spelled);
  return {
    spelled,
    shape: tokens.map((token, at) => (mayBeLocal(token, at, tokens) ? "_" : token.text)).join(" "),
    locals: tokens.filter(mayBeLocal).map(({ text }) => text),
    operands: tokens.flatMap((token, at) => (isName(token) || tokens[at - 1]?.text === "[" ? token.text : [])),
  };
}

const sharesRule = (old: Finding, now: Finding): boolean =>
  primaryRule(old) === primaryRule(now) || old.rule_matches.rule_id.includes(primaryRule(now));

/** The closest first. */
export function matchersOfFindings(today: TodaysCode): Matcher<Finding>[] {
  const statements = new Map<Finding, Statement>();
  const read = (finding: Finding): Statement => memo(statements, finding, () => readStatement(finding));
  const inFunction = (finding: Finding, key: string): string | undefined =>
    read(finding).spelled ? JSON.stringify([finding.file, finding.function, key]) : undefined;

  return [
    { keyOf: (finding) => fingerprintFindings([finding])[0] },
    { keyOf: (finding) => inFunction(finding, read(finding).spelled), fits: sharesRule },
    // A local was renamed, and not just swapped for another, when the function no longer has its name.
    {
      keyOf: (finding) => inFunction(finding, read(finding).shape),
      fits: (old, now) =>
        sharesRule(old, now) &&
        read(old).locals.every((name, at) => name === read(now).locals[at] || !today(now)?.names.has(name)),
    },
    // The old statement is gone, and the new one does the same to the same data, as with another literal or a cast.
    {
      keyOf: (finding, side) =>
        side === "old" && today(finding)?.statements.has(read(finding).spelled)
          ? undefined
          : inFunction(finding, finding.sink_function),
      fits: (old, now) => sharesRule(old, now) && read(old).operands.every((each) => read(now).operands.includes(each)),
    },
    // Its function has another name, or lies in another file.
    {
      keyOf: (finding, side) => (side === "old" && today(finding) ? undefined : read(finding).spelled || undefined),
      fits: sharesRule,
    },
  ];
}
