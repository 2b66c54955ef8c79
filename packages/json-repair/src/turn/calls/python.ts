// `(city="Oslo", days=3)`: the arguments of a call as in Python.

import { readCandidate } from "../../find/candidate.js";
import { UNSAFE_TO_RUN } from "../../fit/tool-rules.js";
import type { InputBuffer, Wait } from "../delimiters/input-buffer.js";
import { badCall, cutCall, repair } from "../notes.js";
import { extentOf, IN_PYTHON } from "./brackets.js";
import type { Arguments, Context, Show } from "./draft.js";
import { Rewriting } from "./rewriting.js";

const BETWEEN = /[\s,]*/y;
const KEY = /[\p{L}\p{N}_-]*/uy;
const UP_TO_SIGN = /[^"'([{,)]*/y;
const AS_PYTHON_HAS_IT = /^(?:wrong-quotes|foreign-literal|tuple)$/;
const NOT_LITERAL = "Give each argument of a call as name=value, with a literal value.";

/** Rewrites each `key=value` as a member of an object, and reads that. */
export function* readPython(context: Context, start: number, show?: Show): Wait<Arguments> {
  const { input, toolbox } = context;
  const json = new Rewriting(input, toolbox.limits, show);
  json.write("{", start + 1);
  for (let count = 0; ; count++) {
    const keyStart = yield* input.pastRun(BETWEEN, json.at);
    const keyEnd = yield* input.pastRun(KEY, keyStart);
    const signAt = yield* input.pastSpace(keyEnd);
    const sign = yield* input.peek(signAt, 1);
    if (sign === "") throw cutCall(start, signAt);
    if (sign === ")" && keyEnd === keyStart) {
      json.write("\n}", signAt + 1);
      return literalsOf(json, context, start);
    }
    if (sign !== "=" || keyEnd === keyStart) throw badCall(NOT_LITERAL, start, signAt);
    json.write(`${count > 0 ? ",\n" : ""}"${input.slice(keyStart, keyEnd)}": `, signAt + 1);
    json.copy(yield* endOfValue(input, json));
  }
}

/** The comma or the parenthesis after it. */
function* endOfValue(input: InputBuffer, json: Rewriting): Wait<number> {
  for (let from = json.at; ; ) {
    const at = yield* input.pastRun(UP_TO_SIGN, from);
    if (/^[,)]?$/.test(yield* input.peek(at, 1))) return at;
    from = (yield* extentOf(input, at, IN_PYTHON, json.follow())).end;
  }
}

function literalsOf({ text, at: end }: Rewriting, { toolbox }: Context, start: number): Arguments {
  const read = readCandidate(text, 0, toolbox.options);
  const codes = [...read.counts.keys()].filter((code) => !AS_PYTHON_HAS_IT.test(code));
  // Bare words are an expression or a variable here, and no string.
  if (
    read.problem ||
    read.end < text.length ||
    codes.some((code) => code === "unquoted-string" || UNSAFE_TO_RUN.includes(code))
  )
    throw badCall(NOT_LITERAL, start, end);
  return { value: read.value, end, notes: codes.map((code) => repair(code, start)) };
}
