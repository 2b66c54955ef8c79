// `[get_weather(city="Oslo", days=3), now()]`, as Llama 3.2 and 4 write calls.

import { ok } from "@kit/core";
import { REPAIRS } from "../../codes.js";
import { readCandidate } from "../../find/candidate.js";
import { matchAt } from "../../find/text.js";
import type { FitDiagnostic } from "../codes.js";
import { badCall, type Calls, type CallText, cutCall, type RawCall, TOOL_NAME, UNSAFE_TO_RUN } from "./call.js";

export const PYTHON_CALLS = String.raw`\[\s{0,9}${TOOL_NAME}\(\s{0,40}(?:[)"'\d]|\w+ ?=|\w*$)`;

const CALL_START = new RegExp(String.raw`[\s,]*(${TOOL_NAME})\(`, "y");
const KEYWORD = /[\s,]*(?:(\w+)\s*=\s*|\))/y;
const LIST_END = /[\s,]*\]/y;
const SIGN = /"""|'''|["'()[\]{},]/g;

export function readPythonCalls(text: CallText, start: number): Calls {
  const { reply } = text;
  const calls: RawCall[] = [];
  const diagnostics: FitDiagnostic[] = [];
  const stuck = (from: number): Calls =>
    /\)\s*\]/.test(reply.slice(from))
      ? badCall("Give each argument of a call as name=value, with a literal value.")
      : cutCall();
  let at = start + 1;
  for (let call = matchAt(CALL_START, reply, at); call; call = matchAt(CALL_START, reply, at)) {
    at += call[0].length;
    const members: string[] = [];
    for (;;) {
      const keyword = matchAt(KEYWORD, reply, at);
      if (!keyword) return stuck(at);
      at += keyword[0].length;
      if (keyword[1] === undefined) break;
      const end = endOfArgument(reply, at);
      if (end === undefined) return cutCall();
      members.push(`"${keyword[1]}": ${reply.slice(at, end)}`);
      at = end;
    }
    const read = readCandidate(`{${members.join(",\n")}\n}`, 0, text.options);
    const codes = [...read.counts.keys()].filter((code) => !/^(?:wrong-quotes|foreign-literal|tuple)$/.test(code));
    // Bare words are an expression or a variable here, and no string.
    if (read.problem || codes.some((code) => code === "unquoted-string" || UNSAFE_TO_RUN.includes(code)))
      return stuck(start);
    for (const code of codes)
      diagnostics.push({
        code,
        severity: REPAIRS[code][0],
        message: REPAIRS[code][1],
        ...text.lines.positionAt(start),
      });
    calls.push({ name: call[1] as string, arguments: read.value });
  }
  const end = matchAt(LIST_END, reply, at);
  return end ? ok({ calls, end: at + end[0].length }, diagnostics) : stuck(at);
}

/** The comma or parenthesis after a value. Undefined when the text ends first. */
function endOfArgument(text: string, from: number): number | undefined {
  let depth = 0;
  for (let sign = matchAt(SIGN, text, from); sign; ) {
    const { 0: found, index } = sign;
    let next = index + found.length;
    if (/["']/.test(found)) {
      while (next < text.length && !text.startsWith(found, next)) next += text[next] === "\\" ? 2 : 1;
      next += found.length;
    } else if (depth === 0 && /[,)]/.test(found)) return index;
    else if (found !== ",") depth += /[([{]/.test(found) ? 1 : -1;
    sign = matchAt(SIGN, text, next);
  }
  return undefined;
}
