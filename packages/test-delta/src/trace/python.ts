import { printedPath } from "../paths.js";
import { NO_STACK, type Stack } from "./dialect.js";

const FRAME = /^ *File "([^"\n]+)", line (\d+), in (\S+)(?:\n {4}(.*))?/gm;

/** Python's own traceback. Of a chain of exceptions, the last. */
export function readPythonTrace(text: string, root: string): Stack {
  const last = text.lastIndexOf("Traceback (most recent call last)");
  if (last < 0) return NO_STACK;
  const frames = [...text.slice(last).matchAll(FRAME)].map(([, file = "", line, name, code]) => ({
    file: printedPath(root, file),
    line: Number(line),
    function: name,
    code: code?.trim(),
  }));
  if (frames.length === 0) return NO_STACK;
  return { frames, message: text.split("\n").findLast((line) => /^\S/.test(line)) };
}
