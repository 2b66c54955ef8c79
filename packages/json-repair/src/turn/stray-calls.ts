// A tool's name with arguments, in a form that no format knows, must not pass as text.

import { quote } from "@kit/core";
import { escapeRegExp } from "../find/text.js";
import { type Note, warning } from "./notes.js";
import { keysOf, type Toolbox } from "./toolbox.js";

/** A part of the text. An `example` has its warning already. */
export interface Stretch {
  readonly from: number;
  kind: "prose" | "code" | "json" | "example";
}

/** The text around a tool's name. */
interface Sighting {
  /** Before it: its own line, and the last line that is not blank. */
  readonly line: string;
  readonly lead: string;
  readonly after: string;
  /** From the name to the end of the first key, or of empty brackets. Absent where no arguments follow. */
  readonly upToArguments: string | undefined;
}

interface Rule {
  readonly example: string;
  readonly is: "call" | "mention";
  readonly applies: (sighting: Sighting) => boolean;
}

/** How far before and after a name its delimiters and its first argument may be. */
const BEFORE = 60;
const AFTER = 160;
const QUOTED = { before: 20, all: 80 } as const;
const WORD = /[\p{L}\p{N}_]/u;
/** A special token, a tag that speaks of calls, a word in capitals and brackets, or signs that prose does not have. */
const DELIMITER =
  /<[|｜]|[|｜]>|<<|>>|<\/?[\w:.-]*(?:call|tool|func|invoke|act|exec|run|use|arg|param|name)[\w:.-]*[\s=:>]|\[\/?[A-Z_]{3,}[\]: ]|[⟦⟧⟨⟩⟪⟫«»【】§¤▶◀►◄]|@@|%%/;
const IN_ATTRIBUTE = /<[\w:.-]+ [\w-]+=["']?$/;
const TAGS_AND_KEYS = /<[^<>\n]{0,80}>|\[\/?[A-Z_]+\]|"\w+"\s*:/g;
const PROSE = /\p{L}+,? \p{L}+ \p{L}|[.!?] /u;
/** After the name, as in `"save": "yes"`. */
const IS_KEY_OF_TEXT = /^["']: ?["'\d]/;
/** Nothing, a label such as `Call:`, or the first key of an object. */
const STARTS_LINE = /^[\s[{]*(?:["']?[\w ]{1,20}["']?:\s*)?["']?$/;
/** `{"action": "` and `{"`: JSON that starts with a tool's name is a call. Deeper in, the name is data. */
const STARTS_JSON = /^[[\s]*\{\s*["'](?:[^"']*["']\s*:\s*["'])?$/;

/** A delimiter stands before the name, with at most a word between them. */
const followsDelimiter = (lead: string): boolean =>
  IN_ATTRIBUTE.test(lead) || (DELIMITER.test(lead) && !/\p{L}+ \p{L}+/u.test(lead.split(DELIMITER).at(-1) ?? ""));

/** The first that applies decides. The examples are for a tool `save` that takes a `path`. */
export const RULES: readonly Rule[] = [
  {
    example: 'Use `save(path="a")`.',
    is: "mention",
    applies: ({ line, upToArguments }) => upToArguments !== undefined && line.split("`").length % 2 === 0,
  },
  {
    example: "<|go|>save<|/go|>",
    is: "call",
    applies: ({ line, lead, after }) =>
      !line.includes("`") &&
      followsDelimiter(lead) &&
      /[^\p{L}\s]\s*$/u.test(lead) &&
      DELIMITER.exec(after.trimStart())?.index === 0,
  },
  {
    example: '⟦use save⟧{"path": "a"}',
    is: "call",
    applies: ({ lead, upToArguments }) =>
      upToArguments !== undefined && (followsDelimiter(lead) || DELIMITER.test(upToArguments)),
  },
  {
    example: "<do>save</do><path>a</path>",
    is: "call",
    applies: ({ lead, upToArguments = "" }) => /[<>]$/.test(lead.trimEnd()) && /<\w+>$/.test(upToArguments),
  },
  {
    example: 'save(path="a")',
    is: "call",
    applies: ({ line, after, upToArguments = "" }) =>
      STARTS_LINE.test(line) && /^\(\s*\w+ ?=$|\{\s*["'}]/.test(upToArguments) && !/^[^\n]*[)}] \p{L}/u.test(after),
  },
  {
    example: "save()",
    is: "call",
    applies: ({ line, after }) => line.trim() === "" && /^\(\s*\)[ \t]*(?:\r?\n|$)/.test(after),
  },
  {
    example: 'One would write save(path="a") for that.',
    is: "mention",
    applies: ({ upToArguments }) => upToArguments !== undefined,
  },
];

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
      const sighting = sightingOf(before, after, argument);
      const rule = RULES.find(({ applies }) => applies(sighting));
      const mayBeMade =
        kind === "prose" || (kind === "json" && at - from <= BEFORE && STARTS_JSON.test(text.slice(from, at)));
      if (rule?.is === "call" && mayBeMade) return strayCall(name, before.slice(-QUOTED.before) + name + after);
      if (rule) mention ??= warning("only-example");
    }
  }
  return mention;
}

function strayCall(name: string, written: string): Note {
  const message = `This calls ${quote(name)} in a form that is not known: ${quote(written, QUOTED.all)}. Give the model's format.`;
  return { diagnostic: { code: "bad-tool-call", severity: "error", message } };
}

/**
 * Empty brackets, the first key of an object, or one of the tool's keys with a colon, an equals sign or a delimiter's
 * end.
 */
function argumentPattern(keys: readonly string[]): RegExp {
  const named = `(?<![\\p{L}_])(?:${keys.map(escapeRegExp).join("|") || "(?!)"})["']?(?: ?[:=]|[<>\\]⟧⟩⟫»】]|\\|>)`;
  return new RegExp(`\\{\\s*(?:\\}|"[^"\\n]+"\\s*:)|^\\(\\s*\\)|${named}`, "u");
}

function sightingOf(before: string, after: string, argument: RegExp): Sighting {
  const found = argument.exec(after);
  const hasArguments =
    found !== null &&
    !IS_KEY_OF_TEXT.test(after) &&
    !PROSE.test(after.slice(0, found.index).replace(TAGS_AND_KEYS, "|"));
  return {
    line: before.slice(before.lastIndexOf("\n") + 1),
    lead: before.slice(before.trimEnd().lastIndexOf("\n") + 1),
    after,
    upToArguments: hasArguments ? after.slice(0, found.index + found[0].length) : undefined,
  };
}
