import { printedPath } from "../paths.js";
import type { Frame } from "../test-run.js";
import { NO_STACK, type Stack } from "./dialect.js";

/** Before Rust 1.73 the message came first, in quotes. */
const PANIC = /^thread '.{0,300}' (?:\(\d+\) )?panicked at (?:'([\s\S]{0,2000}?)', )?(.{1,300}?):(\d+):\d+:?$/m;
const AFTER_MESSAGE = /\n(?:note: run with|stack backtrace:|\n|$)/;
const FRAME = /^ +\d+: +(?! )(?:0x\w+ - )?(.+)\n +at (.+):(\d+):\d+$/gm;
const NO_NAME = /^(?:\{\{closure\}\}|h[\da-f]{16})$/;

export function readRustTrace(text: string, root: string): Stack {
  const panic = text.includes(" panicked at ") ? PANIC.exec(text) : null;
  if (!panic) return NO_STACK;
  const [header, quoted, file = "", line] = panic;
  const rest = text.slice(panic.index + header.length + 1);
  // The test harness calls each test from a closure that has the test's name.
  const printed = [...rest.matchAll(FRAME)].filter(([, name], i, all) => name !== `${all[i - 1]?.[1]}::{{closure}}`);
  const frames = printed.map(
    ([, name = "", path = "", at]): Frame => ({
      file: printedPath(root, path),
      line: Number(at),
      function: name.split("::").findLast((part) => !NO_NAME.test(part)),
    }),
  );
  return {
    type: "panic",
    message: quoted ?? rest.split(AFTER_MESSAGE, 1)[0],
    frames: frames.length > 0 ? frames.reverse() : [{ file: printedPath(root, file), line: Number(line) }],
  };
}
