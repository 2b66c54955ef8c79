// The exception, message and frames in the text that a runner prints for a failure.
import type { Failure, Frame } from "../test-run.js";
import { relativeTo } from "./fields.js";

/** A frame of a recursion that is deeper than this tells nothing new. */
const MOST_FRAMES = 60;
const PYTEST_PLACE = /^(\S[^\n:]{0,300}(?::\\[^\n:]{1,300})?):(\d+):(?: (.*))?$/;
const CHAINED = /\n(?:During handling of the above exception|The above exception was the direct cause)[^\n]*\n/g;
const PYTHON_FRAME = /^ *File "([^"\n]+)", line (\d+), in (\S+)(?:\n {4}(.*))?/gm;
const STACK_LINES: readonly RegExp[] = [
  // Java and Kotlin: at com.shop.Cart.total(Cart.java:12)
  /^at (?:\S{1,80}\/)?(?<owner>[\w.$]+)\.(?<name>[\w$<>]+)\((?<file>[\w$]+\.\w+):(?<line>\d+)\)/,
  // V8 and Vitest: at Cart.total (src/cart.js:12:3)
  /^(?:at|❯) (?:async )?(?:(?:new )?(?<name>[^\s(]+)(?: \[as \w+\])? \(?)?(?<file>[^\s(][^(]*?):(?<line>\d+):\d+\)?$/,
  // PHP and Go: src/Cart.php:12
  /^(?<file>[\w./\\-]+\.(?:php|go|rb|rs|swift)):(?<line>\d+)(?::| \+0x|$)/,
];
const TYPED =
  /^((?:[\w$]+[.\\])*(?:[A-Z][\w$]*)?(?:Error|Exception|Failure|Failed|Exit|Warning|Interrupt)|(?:\w+\.)+[A-Z]\w*|[A-Z][a-z]+(?:[A-Z][a-z]+)+)(?: \[\w+\])?(?::\s|:?$)/;

/** `message` and `type` are what the report gives apart from the text, if anything. */
export function readFailure(trace: string, message: string, type: string, root: string): Failure {
  const python = trace.includes("\nE ") || trace.startsWith("E ") ? pytestFrames(trace, root) : undefined;
  const traceback = python?.frames.length ? [] : pythonFrames(trace || message, root);
  const frames = python?.frames.length
    ? python.frames
    : traceback.length > 0
      ? traceback
      : stackFrames(trace || message, message || trace, root);

  let said = message;
  if (!said || /^(?:failed on (?:setup|teardown) with|collection failure|Traceback \(|Failed$)/.test(said)) {
    said = python?.error || (traceback.length > 0 ? lastUnindented(trace || message) : trace) || said;
  }
  said =
    said
      .slice(0, 2000)
      .split(/\n\s+(?:at|❯) /, 1)[0]
      ?.trim() ?? "";
  const typed = TYPED.exec(said.slice(0, 200));
  return {
    type: typed?.[1] ?? (type || python?.type || (said.startsWith("assert ") ? "AssertionError" : "")),
    message: typed ? said.slice(typed[0].length).trim() : said,
    frames: frames.length > MOST_FRAMES ? [...frames.slice(0, 10), ...frames.slice(10 - MOST_FRAMES)] : frames,
    trace,
  };
}

function lastUnindented(text: string): string {
  return text.split("\n").findLast((line) => /^\S/.test(line)) ?? "";
}

/** pytest prints a frame as its source and then its place, or as `place: in name` and then one statement. */
function pytestFrames(whole: string, root: string): { frames: Frame[]; error: string; type: string } {
  let start = 0;
  if (whole.includes(" above exception"))
    for (const link of whole.matchAll(CHAINED)) start = link.index + link[0].length;
  const frames: Frame[] = [];
  let [error, type, code] = ["", "", ""];
  let [sectionStart, markedAt] = [start, -1];
  for (let end = start; start < whole.length; start = end + 1) {
    end = whole.indexOf("\n", start);
    if (end < 0) end = whole.length;
    const first = whole.charCodeAt(start);
    if (first === 32 || first === 10) continue;
    const second = whole.charCodeAt(start + 1);
    if (first === 62 && second === 32) [markedAt, code] = [start, statementAt(whole, start + 1)];
    else if (first === 69 && second === 32)
      error += error.length < 2000 ? `${whole.slice(start + 1, end).trim()}\n` : "";
    else if (first !== 95 || second !== 32) {
      const place = PYTEST_PLACE.exec(whole.slice(start, end));
      if (!place) continue;
      const [, file = "", line, rest = ""] = place;
      const short = rest.startsWith("in ");
      const before = short || markedAt < 0 ? "" : whole.slice(sectionStart, markedAt);
      const name = short ? rest.slice(3) : /^ *(?:async )?def (\w+)/m.exec(before.slice(0, 4000) || code)?.[1];
      frames.push({
        file: relativeTo(root, file),
        line: Number(line),
        function: name,
        code: short ? statementAt(whole, end + 1) : code,
        before,
      });
      if (!short) type = rest;
      [sectionStart, markedAt, code] = [end, -1, ""];
    }
  }
  return { frames, error, type };
}

/** The line at `from`, with those that go on inside its brackets. */
function statementAt(text: string, from: number): string {
  let statement = "";
  let depth = 0;
  for (let start = from, count = 0; count < 6; count++) {
    const lineBreak = text.indexOf("\n", start);
    const line = text.slice(start, Math.min(lineBreak < 0 ? text.length : lineBreak, start + 300)).trim();
    if (!line.startsWith("^") && !line.startsWith("~")) {
      statement += statement ? ` ${line}` : line;
      for (let i = 0; i < line.length; i++) {
        const code = line.charCodeAt(i);
        depth += code === 40 || (code | 32) === 123 ? 1 : code === 41 || (code | 32) === 125 ? -1 : 0;
      }
    }
    start = lineBreak + 1;
    if (depth <= 0 || lineBreak < 0 || text[start] !== " ") break;
  }
  return statement;
}

function pythonFrames(text: string, root: string): Frame[] {
  const last = text.lastIndexOf("Traceback (most recent call last)");
  if (last < 0) return [];
  return [...text.slice(last).matchAll(PYTHON_FRAME)].map(([, file = "", line, name, code]) => ({
    file: relativeTo(root, file),
    line: Number(line),
    function: name,
    code: code?.trim(),
  }));
}

/** These print the innermost frame first. Of Java's causes, the last is the root. */
function stackFrames(text: string, message: string, root: string): Frame[] {
  const frames: Frame[] = [];
  for (const whole of text.slice(Math.max(0, text.lastIndexOf("\nCaused by: "))).split("\n")) {
    const trimmed = whole.length < 500 ? whole.trim() : "";
    for (const pattern of STACK_LINES) {
      const { owner, name, file, line } = pattern.exec(trimmed)?.groups ?? {};
      if (file === undefined) continue;
      const path = owner ? `${owner.replace(/[^.]*$/, "").replaceAll(".", "/")}${file}` : relativeTo(root, file);
      frames.push({ file: path, line: Number(line), function: name?.split(".").at(-1) });
      break;
    }
  }
  // Jest's source maps name a frame after what it calls, which shows when the innermost has the name that was not found.
  const missing = /(?:\.(\w+) is not a function|\(reading '(\w+)'\))/.exec(message.slice(0, 300));
  const shifted = missing && frames[0]?.function === (missing[1] ?? missing[2]);
  return (shifted ? frames.map((frame, i) => ({ ...frame, function: frames[i + 1]?.function })) : frames).reverse();
}
