// The last look at a turn's text: a tool's name with arguments, in a form that no format knows, must not pass as text.

import { quote } from "@kit/core";
import { escapeRegExp } from "../find/text.js";
import { type Note, warning } from "./notes.js";
import { keysOf, type Toolbox } from "./toolbox.js";

/** How far before and after a name its marks and its first argument may be. */
const BEFORE = 60;
const AFTER = 160;
const WORD = /[\p{L}\p{N}_]/u;
/** A special token, a tag that speaks of calls, a word in capitals and brackets, or signs that prose does not have. */
const MARK =
  /<[|｜]|[|｜]>|<<|>>|<[\w:.-]+ [\w-]+=["']?$|<\/?[\w:.-]*(?:call|tool|func|invoke|act|exec|run|use|arg|param|name)[\w:.-]*[\s=:>]|\[\/?[A-Z_]{3,}[\]: ]|[⟦⟧⟨⟩⟪⟫【】§¤▶◀►◄]|@@|%%/;
const TAGS_AND_TOKENS = /<[^<>\n]{0,80}>|\[\/?[A-Z_]+\]|"\w+"\s*:/g;
const PROSE = /\p{L}+,? \p{L}+ \p{L}|[.!?] /u;

/** `{"action": "` and `{"`: JSON that starts with a tool's name is a call. Deeper in, the name is data. */
const STARTS_JSON = /^[[\s]*\{\s*["'](?:[^"']*["']\s*:\s*["'])?$/;

type Evidence = "call" | "mention";

/** A part of the text. An `example` has its warning already. */
export interface Stretch {
  readonly from: number;
  kind: "prose" | "code" | "json" | "example";
}

/** An error for a call, or else a warning for what may be only shown. */
export function findStrayCall(
  text: string,
  toolbox: Toolbox,
  stretches: readonly Stretch[] = [{ from: 0, kind: "prose" }],
): Note | undefined {
  let mention: Note | undefined;
  for (const name of toolbox.names) {
    let argument: RegExp | undefined;
    let place = 0;
    for (let at = text.indexOf(name); name && at >= 0; at = text.indexOf(name, at + name.length)) {
      while ((stretches[place + 1]?.from ?? Number.POSITIVE_INFINITY) <= at) place++;
      const { from, kind } = stretches[place] as Stretch;
      const before = text.slice(Math.max(0, at - BEFORE), at);
      const after = text.slice(at + name.length, at + name.length + AFTER);
      if (kind === "example" || WORD.test(before.at(-1) ?? "") || WORD.test(after[0] ?? "")) continue;
      argument ??= argumentPattern(keysOf(toolbox.shapeOf(name)));
      const mayBeMade =
        kind === "prose" || (kind === "json" && at - from <= BEFORE && STARTS_JSON.test(text.slice(from, at)));
      const found = evidenceOf(before, after, argument);
      const evidence = found && !mayBeMade ? "mention" : found;
      if (evidence === "mention") mention ??= warning("only-example");
      if (evidence !== "call") continue;
      const message = `This calls ${quote(name)} in a form that is not known: ${quote(before.slice(-20) + name + after, 80)}. Give the model's format.`;
      return { diagnostic: { code: "bad-tool-call", severity: "error", message } };
    }
  }
  return mention;
}

/** Empty brackets, or one of the keys with a sign after it. */
function argumentPattern(keys: readonly string[]): RegExp {
  const key =
    keys.length > 0
      ? `|(?<![\\p{L}_])(?:${keys.map(escapeRegExp).join("|")})(?:["']?\\s?[:=]|["']?[^\\p{L}\\p{N}\\s_.,;:!?)\`*'"/-])`
      : "";
  return new RegExp(`\\{\\s*(?:\\}|"[^"\\n]+"\\s*:)|^\\(\\s*\\)${key}`, "u");
}

function evidenceOf(before: string, after: string, argument: RegExp): Evidence | undefined {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const found = argument.exec(after);
  const between = after.slice(0, found?.index ?? 0);
  const hasArguments = found !== null && !PROSE.test(between.replace(TAGS_AND_TOKENS, "|"));
  const lead = before.trimEnd().split("\n").at(-1) ?? "";
  const isInCode = line.split("`").length % 2 === 0;
  const isWrapped =
    MARK.test(lead) &&
    /[^\p{L}\s]\s*$/u.test(lead) &&
    MARK.test(after.trimStart().slice(0, 20)) &&
    !/^\s*\p{L}/u.test(after);
  if (!hasArguments) return isWrapped && !isInCode ? "call" : undefined;
  if (isInCode) return "mention";
  if (MARK.test(lead) || MARK.test(between) || (/^\s*</.test(after) && /^<\w/.test(after.slice(found.index - 1))))
    return "call";
  const hasBrackets = /[({]/.test(between + found[0]);
  return hasBrackets && !/\p{L}+ \p{L}+ /u.test(line) ? "call" : "mention";
}
