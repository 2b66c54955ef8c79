// The ways in which open models write a call into plain text, after their chat templates.

import { ok, quote } from "@kit/core";
import { matchAt, skipSpace, startsContainer } from "../../find/text.js";
import type { FitDiagnostic } from "../codes.js";
import { badCall, type Calls, type CallText, callsOf, cutCall, type RawCall, TOOL_NAME } from "./call.js";
import { PYTHON_CALLS, readPythonCalls } from "./python-calls.js";

export interface Form {
  /** A reply in this form. The tests run it. */
  readonly example: string;
  /** The source of a pattern for its start, with no capturing group. */
  readonly starts: string;
  readonly read: (text: CallText, at: number, found: string) => Calls;
}

const MISTRAL_NAME = new RegExp(String.raw`(${TOOL_NAME})(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?\s*(?=\{)`, "y");
const PYTHON_START = new RegExp(PYTHON_CALLS, "y");
const PARAMETER = /\s*<parameter=([^>\n]{1,100})>(?:\r?\n)?/y;
const PARAMETER_END = /(?:\r?\n)?<\/parameter>(?=\s*(?:<parameter=|<\/function>|<\/tool_call>))/g;
const FUNCTION_END = /\s*<\/(?:function|tool_call)>/y;

/** Built by a call that is marked pure, so that a bundle with no tool calls can leave the readers out. */
export const FORMS: readonly Form[] = /* @__PURE__ */ forms();

function forms(): Form[] {
  return [
    {
      // gpt-oss
      example: '<|channel|>commentary to=functions.f <|constrain|>json<|message|>{"a": "x"}<|call|>',
      starts: String.raw`(?:<\|channel\|>\w{1,20}|assistant|^) ?to=${TOOL_NAME}`,
      read(text, at, found) {
        const header = matchAt(/[^{\n]{0,100}?(?:<\|message\|>|json(?=\{))/y, text.reply, at + found.length);
        return header
          ? readNamed(text, found.slice(found.indexOf("=") + 1), at + found.length + header[0].length, "<|call|>")
          : cutCall();
      },
    },
    {
      // Qwen3-Coder; Llama 3.1 has JSON in place of the parameters.
      example: "<tool_call>\n<function=f>\n<parameter=a>\nx\n</parameter>\n</function>\n</tool_call>",
      starts: "<function=",
      read: readFunctionTag,
    },
    {
      // Hermes and Qwen; Mistral; Llama 3.1; Granite; Nemotron; LFM2
      example: '<tool_call>\n{"name": "f", "arguments": {"a": "x"}}\n</tool_call>',
      starts: String.raw`<tool_calls?>|\[TOOL_CALLS\]|<\|python_tag\|>|<\|tool_call\|>|<TOOLCALL>|<\|tool_call_start\|>`,
      read: readAfterMark,
    },
    { example: '[f(a="x")]', starts: String.raw`(?<![^\n>])${PYTHON_CALLS}`, read: readPythonCalls },
  ];
}

/** A reply that ends with the start of one of these is cut off. */
export const OPENING_MARKS: readonly string[] = [
  "<tool_call>",
  "[TOOL_CALLS]",
  "<function=",
  "<|python_tag|>",
  "<|channel|>commentary to=f",
];

function readNamed(text: CallText, name: string, from: number, closer?: string): Calls {
  const start = skipSpace(text.reply, from);
  if (text.reply[start] !== "{")
    return start === text.reply.length ? cutCall() : badCall(`The arguments of ${quote(name)} are no JSON object.`);
  const read = text.readJson(start, closer);
  if (read.ok && matchAt(/\s*,?\s*\{/y, text.reply, read.value.end))
    return badCall(`${quote(name)} has two objects of arguments.`);
  return read.ok ? ok({ calls: [{ name, arguments: read.value.value }], end: read.value.end }, read.diagnostics) : read;
}

function readAfterMark(text: CallText, at: number, mark: string): Calls {
  const { reply } = text;
  const start = at + mark.length + (matchAt(/\s*(?:```\w*\s*)?/y, reply, at + mark.length)?.[0].length ?? 0);
  if (reply.startsWith("<function=", start)) return readFunctionTag(text, start, "<function=");
  if (matchAt(PYTHON_START, reply, start)) return readPythonCalls(text, start);
  const named = matchAt(MISTRAL_NAME, reply, start);
  if (named) return readNamed(text, named[1] as string, start + named[0].length);

  const closer = /^<\w/.test(mark) ? `</${mark.slice(1)}` : undefined;
  const expected = `Expected {"name": …, "arguments": {…}} after ${mark}.`;
  if (!startsContainer(reply, start)) return closer && reply.includes(closer, start) ? badCall(expected) : cutCall();
  const calls: RawCall[] = [];
  const diagnostics: FitDiagnostic[] = [];
  let end = start;
  for (
    let next = start;
    next === start || reply[next] === "{";
    next = end + (matchAt(/[\s;,]*/y, reply, end)?.[0].length ?? 0)
  ) {
    const read = text.readJson(next, closer);
    if (!read.ok) return read;
    const more = callsOf(read.value.value, true);
    if (!more) return badCall(expected);
    for (const call of more) calls.push(call);
    diagnostics.push(...read.diagnostics);
    end = read.value.end;
  }
  return ok({ calls, end }, diagnostics);
}

/** Each parameter is text, which the tool's schema turns into what it wants. */
function readFunctionTag(text: CallText, at: number, mark: string): Calls {
  const { reply } = text;
  const [tag, name] = matchAt(/"?([^>"\n]{1,100})"?>/y, reply, at + mark.length) ?? [];
  if (tag === undefined || name === undefined) return cutCall();
  let next = at + mark.length + tag.length;
  if (reply[skipSpace(reply, next)] === "{") return readNamed(text, name, next, "</function>");
  const parameters = new Map<string, string>();
  for (let opening = matchAt(PARAMETER, reply, next); opening; opening = matchAt(PARAMETER, reply, next)) {
    const from = next + opening[0].length;
    const closing = matchAt(PARAMETER_END, reply, from);
    if (!closing) break;
    const [key, value] = [opening[1] as string, reply.slice(from, closing.index)];
    if (parameters.has(key) || /<parameter=|\n<function=/.test(value))
      return badCall(`The parameter ${quote(key)} is repeated, or lacks its </parameter>.`);
    parameters.set(key, value);
    next = closing.index + closing[0].length;
  }
  const end = matchAt(FUNCTION_END, reply, next);
  if (end) return ok({ calls: [{ name, arguments: Object.fromEntries(parameters) }], end: next + end[0].length });
  return reply.includes("</function>", next)
    ? badCall("Write each argument as <parameter=name>value</parameter>.")
    : cutCall();
}
