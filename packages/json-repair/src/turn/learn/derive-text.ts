// The delimiters of reasoning and of text, from where the probes land.

import { isToken } from "../delimiters/delimiter.js";
import { usualReasoning } from "../formats/built-in.js";
import { listOf, type Span, type TurnFormat } from "../formats/format.js";
import { callWith, NAMES, REASONING, TEXT, TEXTS } from "./probes.js";
import type { Renderer } from "./render.js";
import { around, distinct, lastPiece, piecesOf } from "./stretches.js";

export interface TextFormat extends Required<Pick<TurnFormat, "startsInReasoning" | "reasoning" | "text">> {
  /** Each of its delimiters as the template writes it. */
  readonly pieces: ReadonlySet<string>;
}

/** A delimiter that is no token counts only where the template puts it. */
const atLineStart = (piece: string): string =>
  isToken(piece) ? piece : `{line}${piece}${/\w$/.test(piece) ? "{line}" : ""}`;
const atEnd = (piece: string): string => (isToken(piece) ? piece : `${piece}{end}`);

export function deriveText({ prompt, replyOf }: Renderer): TextFormat {
  const [before = "", after = ""] = around(replyOf({ text: TEXT }), [TEXT]) ?? [];
  const thought = around(replyOf({ reasoning: REASONING, text: TEXT }), [REASONING, TEXT]) ?? [];
  const [lead = [], [closer, ...toText] = []] = thought.map(piecesOf);
  const opener = lead.at(-1) ?? lastPiece(prompt).trim();
  const usual = usualReasoning().find(({ opens }) => listOf(opens).includes(lastPiece(prompt).trim()));
  const own: Span[] = closer ? [{ opens: isToken(opener) ? opener : `{line}${opener}`, closes: closer }] : [];

  // Text may have other delimiters beside a call.
  const [first = "", second] = replyOf({ text: TEXT, calls: [callWith(TEXTS)] })?.split(TEXT) ?? [];
  const isTextFirst = second?.includes(NAMES[0]);
  const ofReasoning = closer ? [opener, closer] : [];
  const opens = distinct([...piecesOf(before), ...lead, ...toText, ...(isTextFirst ? piecesOf(first) : [])]);
  const afterText = piecesOf(second ?? "").filter((piece) => !isTextFirst || piece === closer);
  const closes = distinct([...piecesOf(after), ...afterText]);
  return {
    startsInReasoning: (closer !== undefined && lead.length === 0) || usual !== undefined,
    reasoning: own,
    text: {
      opens: opens.filter((piece) => !ofReasoning.includes(piece)).map(atLineStart),
      closes: closes.map(atEnd),
    },
    pieces: new Set([...opens, ...closes, ...ofReasoning]),
  };
}
