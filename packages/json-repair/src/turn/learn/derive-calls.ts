// The delimiters of a call and of a list of calls. What stands before both of two calls opens a call, and what stands
// after both closes it. The rest before the first opens the list, the rest after the last closes it, and the rest
// separates.

import { isToken } from "../delimiters/delimiter.js";
import type { CallFormat } from "../formats/format.js";
import { type Guess, guessArguments } from "./derive-arguments.js";
import { callWith, NAMES, type Probe, REASONING, TEXT, TEXTS } from "./probes.js";
import { PROBE_ID, type Renderer } from "./render.js";
import { around, commonPrefix, commonSuffix, distinct, firstPiece, piecesOf, withoutEnd } from "./stretches.js";

type Write = (probe: Probe) => string;

/** The place of a call or of an argument, as a template numbers them. */
const COUNTER = /(?<![\p{L}\d])0*[0-3](?![\p{L}\d])/gu;

/** The likeliest first. `ofText` is the delimiters that belong to text or reasoning, and so to no call. */
export function* guessCalls({ replyOf }: Renderer, ofText: ReadonlySet<string>): Generator<CallFormat> {
  for (const hasCounters of [false, true]) {
    const write: Write = (probe) => {
      const reply = (replyOf(probe) ?? "").replaceAll(NAMES[0], "{name}").replace(PROBE_ID, "{id}");
      return hasCounters ? reply.replace(COUNTER, "{word}") : reply;
    };
    // Fine delimiters are single tokens, so that a model may drop one. Coarse ones are all that the template writes
    // there.
    for (const isFine of [true, false])
      for (const guess of guessArguments((call) => write({ calls: [call] }), isFine)) {
        const format = aroundArguments(guess, write, ofText, isFine);
        if (format) yield format;
      }
  }
}

function withoutLeading(stretch: string, delimiters: ReadonlySet<string>): string {
  let rest = stretch;
  while (delimiters.has(firstPiece(rest).trim())) rest = rest.slice(firstPiece(rest).length);
  return rest;
}

function aroundArguments(
  guess: Guess,
  write: Write,
  ofText: ReadonlySet<string>,
  isFine: boolean,
): CallFormat | undefined {
  const call = callWith(TEXTS);
  const one = guess.cut(write({ calls: [call] }));
  if (!one) return undefined;
  const head = withoutLeading(one.before, ofText).trimStart();
  const first = guess.cut(write({ calls: [call, callWith(TEXTS, NAMES[1])] }));
  // The first call may end with its name, as in `</name>`.
  const second = first?.after.replaceAll("{name}", NAMES[0]).replaceAll(NAMES[1], "{name}");
  const between = guess.cut(second ?? "")?.before.replaceAll(NAMES[0], "{name}");
  const beforeName = (between === undefined ? head : commonSuffix(between, head)).trimStart();
  const afterCall = between === undefined ? undefined : withoutEnd(between, beforeName);
  const closers = afterCall === undefined ? withoutTrailing(one.after, ofText) : commonPrefix(afterCall, one.after);
  const closer = isFine ? firstPiece(closers) : closers;

  // With next to no delimiter before it, only a tool's name starts a call.
  const name = one.afterName === undefined ? "" : head.trim().length > 1 ? "{name}" : "{tool}";
  const opener = (afterName = ""): string => beforeName + name + afterName.replace(/^\s*\n\s*$/, "{line}");
  const [emptyOpener, emptyCloser] = withoutArguments(write, one.afterName, closer);
  const opens = distinct([opener(one.afterName), ...(emptyOpener === undefined ? [] : [opener(emptyOpener)])]);
  const afterWords = [{ text: TEXT }, { reasoning: REASONING }].flatMap((words) => {
    const lead = guess.cut(around(write({ ...words, calls: [call] }), Object.values(words))?.[1] ?? "")?.before;
    return lead === undefined ? [] : [withoutLeading(lead, ofText)];
  });
  const separator = afterCall?.slice(closer.length).trim();
  return {
    list: {
      opens: listOpeners(head, afterWords, beforeName, opens[0] ?? ""),
      separator: separator === undefined || (separator === "" && beforeName !== "") ? [] : [separator],
      closes: distinct(piecesOf(one.after.slice(closer.length))),
    },
    call: { opens, closes: distinct([closer, emptyCloser].map((each) => onItsLine(each))) },
    arguments: guess.arguments,
  };
}

function withoutTrailing(stretch: string, delimiters: ReadonlySet<string>): string {
  const first = piecesOf(stretch).find((piece) => delimiters.has(piece));
  return first ? stretch.slice(0, stretch.indexOf(first)) : stretch;
}

/** A word that closes a call counts only at the start of a line. */
function onItsLine(closer: string): string {
  return /^\s*\n\s*\w/.test(closer) ? `{line}${closer.trim()}` : closer;
}

/** What follows the name of a call with no arguments, where that is not what follows it in others. */
function withoutArguments(write: Write, afterName: string | undefined, closer: string): [string | undefined, string] {
  const rest = around(write({ calls: [callWith([])] }), ["{name}"])?.[1];
  if (afterName === undefined || rest === undefined) return [undefined, ""];
  const common = commonPrefix(rest, afterName);
  const next = firstPiece(rest.slice(common.length));
  if (/^\s*[{(]/.test(next) || (common.trim() === afterName.trim() && next.trim() === firstPiece(closer).trim()))
    return [undefined, ""];
  return [common, next];
}

/**
 * What is no token counts only where the template puts it: at the start of the reply or of a line, or else anywhere.
 */
function listOpeners(head: string, afterWords: readonly string[], beforeName: string, opener: string): string[] {
  const leads = [head, ...afterWords.filter((each) => each.endsWith(beforeName))].map((each) =>
    withoutEnd(each, beforeName),
  );
  const openers = leads.flatMap((written, i) => {
    const lead = written.trim();
    if (isToken(lead)) return [lead];
    if (lead === "" && (isToken(opener) || opener === "")) return [];
    const startsWithName = lead === "" && /^\{\w+\}/.test(opener);
    if (i === 0) return [`${startsWithName ? "{start}" : "{line}"}${lead}`];
    return /^\s*\n/.test(written) || startsWithName ? [`{line}${lead}`] : [lead];
  });
  return [...new Set(openers)];
}
