// What a Go test prints: a panic with its stack, or the lines of `t.Error`.
import { printedPath } from "../paths.js";
import type { Frame } from "../test-run.js";
import { NO_STACK, type Stack } from "./dialect.js";

const PANIC = /^(panic|fatal error): (.*)/m;
const RECOVERED = / \[recovered(?:, repanicked)?\]$/;
/** `shop/cart.(*Cart).Last(...)`, and its place on the next line. */
const FRAME = /^(?!created by )(\S+)\([^()\n]*\)\n\t(.+):(\d+)(?: \+0x\w+| fp=.*)*$/gm;
const TEST_RUNNER = /^\t(.*?)(?:testing\/testing|runtime\/panic)\.go:\d/m;
const CLOSURE = /(?:\.(?:func|gowrap|deferwrap)?\d+|-range\d+|\[\.\.\.\])+$/;
const LOGGED = /^ +([^\s:][^:\n]{0,200}\.go):(\d+):/m;
const RUNNER_LINE = /^ *(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:FAIL|PASS|SKIP): |FAIL$|exit status \d).*\n?/gm;

export function readGoTrace(text: string, root: string): Stack {
  const panic = text.includes("\ngoroutine ") ? PANIC.exec(text) : null;
  if (panic)
    return {
      type: panic[1],
      message: panic[2]?.replace(RECOVERED, ""),
      frames: framesOf(text.slice(panic.index), root),
    };
  if (!text.includes("--- FAIL: ") && !text.startsWith("=== RUN ")) return NO_STACK;
  const [, file, line] = LOGGED.exec(text) ?? [];
  return {
    frames: file === undefined ? [] : [{ file: printedPath(root, file), line: Number(line) }],
    message: text.replace(RUNNER_LINE, "").trim(),
  };
}

/** Of the goroutines, the first that is in the project's code. After a time-out that is not the first of all. */
function framesOf(dump: string, root: string): Frame[] {
  // Where Go is installed. It is empty after `-trimpath`, and the standard library is then what has no dot in its import path.
  const goRoot = TEST_RUNNER.exec(dump)?.[1];
  const module = /^\t([^/\n]+)\/.*_test\.go:/m.exec(dump)?.[1];
  const isStandard = (path: string): boolean =>
    goRoot ? path.startsWith(goRoot) : /^\w+\//.test(path) && !path.startsWith(`${module}/`);
  for (const goroutine of dump.split("\n\ngoroutine ")) {
    const frames = [...goroutine.matchAll(FRAME)].map(
      ([, name = "", path = "", line]): Frame => ({
        file: printedPath(root, path),
        line: Number(line),
        function: name.replace(CLOSURE, "").split(".").at(-1),
        ...((isStandard(path) || path === "_testmain.go") && { library: true }),
      }),
    );
    if (frames.some(({ library }) => !library)) return frames.reverse();
  }
  return [];
}
