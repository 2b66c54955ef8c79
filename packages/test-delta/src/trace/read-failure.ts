// The exception, message and frames in the text that a runner prints for a failure.
import type { Failure, Frame } from "../test-run.js";
import { type Dialect, NO_STACK, type Stack } from "./dialect.js";
import { readDotnetTrace } from "./dotnet.js";
import { readGoTrace } from "./go.js";
import { readJavaTrace } from "./java.js";
import { readJavaScriptTrace } from "./javascript.js";
import { readPlaces } from "./places.js";
import { readPytestTrace } from "./pytest.js";
import { readPythonTrace } from "./python.js";
import { readRubyTrace } from "./ruby.js";
import { readRustTrace } from "./rust.js";

/** The first that finds a frame has read the text. */
const DIALECTS: readonly Dialect[] = [
  readPytestTrace,
  readPythonTrace,
  readGoTrace,
  readRustTrace,
  readJavaTrace,
  readJavaScriptTrace,
  readDotnetTrace,
  readRubyTrace,
  readPlaces,
];
/** The middle of a deeper recursion tells nothing new. */
const FRAMES_KEPT = { outer: 10, inner: 50 } as const;
const LONGEST_MESSAGE = 2000;
const LONGEST_TYPE = 200;
/** Messages that only say that there was a failure. */
const SAYS_NOTHING =
  /^(?:$|failed on (?:setup|teardown) with|collection failure|Traceback \(|Failed$|thread '.*panicked at )/;
const FIRST_FRAME = /\n\s+(?:at|❯) /;
const TYPED =
  /^((?:[\w$]+[.\\])*(?:[A-Z][\w$]*)?(?:Error|Exception|Failure|Failed|Exit|Warning|Interrupt)|(?:\w+\.)+[A-Z]\w*|[A-Z][a-z]+(?:[A-Z][a-z]+)+)(?: \[\w+\])?(?: ?:\s|:?$)/;

/** `message` and `type` are what the report gives apart from the text, if anything. */
export function readFailure(trace: string, message: string, type: string, root: string): Failure {
  const stack = readStack(trace || message, root, message);
  const whole = SAYS_NOTHING.test(message) ? (stack.message ?? (trace || message)) : message;
  const said = whole.slice(0, LONGEST_MESSAGE).split(FIRST_FRAME, 1)[0]?.trim() ?? "";
  // A panic has no class, whatever the report or its text says.
  const isPanic = stack.type === "panic";
  const typed = isPanic ? null : TYPED.exec(said.slice(0, LONGEST_TYPE));
  const given = (isPanic ? "" : type) || stack.type || (said.startsWith("assert ") ? "AssertionError" : "");
  return {
    type: typed?.[1] ?? given.slice(0, LONGEST_TYPE),
    message: typed ? said.slice(typed[0].length).trim() : said,
    frames: withoutMiddle(stack.frames),
    trace,
  };
}

/** With no frames, it may still have a message. */
function readStack(text: string, root: string, message: string): Stack {
  let fallback = NO_STACK;
  for (const read of DIALECTS) {
    const stack = read(text, root, message);
    if (stack.frames.length > 0) return stack;
    if (fallback.message === undefined) fallback = stack;
  }
  return fallback;
}

function withoutMiddle(frames: readonly Frame[]): readonly Frame[] {
  const { outer, inner } = FRAMES_KEPT;
  return frames.length > outer + inner ? [...frames.slice(0, outer), ...frames.slice(-inner)] : frames;
}
