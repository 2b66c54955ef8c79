// `{path:<|"|>a.txt<|"|>,depth:2}`: JSON with bare keys, and a delimiter for a quote, between which nothing is escaped.

import { readCandidate } from "../../find/candidate.js";
import { DelimiterSet } from "../delimiters/delimiter-set.js";
import type { Wait } from "../delimiters/input-buffer.js";
import { badCall, cutCall } from "../notes.js";
import { extentOf, IN_JSON } from "./brackets.js";
import type { Arguments, Context, Show } from "./draft.js";
import { Rewriting } from "./rewriting.js";

interface Signs {
  readonly outside: DelimiterSet<string>;
  readonly inside: DelimiterSet<null>;
}

const signsByQuote = new Map<string, Signs>();

function signsOf(quote: string): Signs {
  const signs = signsByQuote.get(quote) ?? {
    outside: new DelimiterSet([quote, ...'{}[],:"'].map((sign) => [sign, sign])),
    // A quote that no sign follows is a part of the string.
    inside: new DelimiterSet([..."}],:"].map((sign) => [`${quote}{here} ${sign}`, null])),
  };
  signsByQuote.set(quote, signs);
  return signs;
}

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Rewrites it as JSON, and reads that. */
export function* readQuotedJson(context: Context, from: number, quote: string, show?: Show): Wait<Arguments> {
  const { input, toolbox } = context;
  const { outside, inside } = signsOf(quote);
  const start = yield* input.pastSpace(from);
  const json = new Rewriting(input, toolbox.limits, show);
  json.write("", start);
  let depth = 0;
  do {
    const sign = yield* input.find(outside, json.at);
    if (!sign) throw cutCall(start, input.length);
    const word = input.slice(json.at, sign.start).trim();
    if (word.includes("<") && input.isComplete && quote.startsWith(input.slice(sign.start - word.length, input.length)))
      throw cutCall(start, input.length);
    if (word.includes("<")) throw badCall("These arguments lack a closing bracket or a quote.", start, sign.end);
    json.write(sign.meaning === ":" && word ? JSON.stringify(word) : word, sign.start);
    if (sign.meaning === quote) {
      json.write('"', sign.end);
      const closing = yield* input.find(inside, sign.end, json.follow(escaped));
      if (!closing) throw cutCall(start, input.length);
      json.copy(closing.start, escaped);
      json.write('"', closing.end);
    } else if (sign.meaning === '"') {
      // The model wrote a plain string instead.
      json.copy((yield* extentOf(input, sign.start, IN_JSON)).end);
    } else {
      json.copy(sign.end);
      depth += Number("{[".includes(sign.meaning)) - Number("}]".includes(sign.meaning));
    }
  } while (depth > 0);

  const read = context.json.jsonOf(readCandidate(json.text, 0, toolbox.options), json.text, start);
  if (read.refusal) throw read.refusal;
  return { ...read, end: json.at };
}
