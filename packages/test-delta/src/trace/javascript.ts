// V8's `at Cart.total (src/cart.js:12:3)`, and Vitest's `❯ total src/cart.js:12:3`.
import { printedPath } from "../paths.js";
import type { Frame } from "../test-run.js";
import { framesByLine, NO_STACK, type Stack } from "./dialect.js";

interface PrintedFrame extends Frame {
  /** The `getIn` of `Document.path [as getIn]`: the property that was called, which no source map renames. */
  readonly alias?: string;
}

const V8_CALL = /^at (?:async )?(?:new )?(?<name>[^(]+?)(?: \[as (?<alias>[^\]]+)\])? \((?<place>.+)\)(?: \{)?$/;
const V8_PLACE = /^at (?:async )?(?<place>.+?)(?: \{)?$/;
const VITEST = /^❯ (?:(?:new |async )?(?<name>[^\s/]+)(?: \[as (?<alias>[^\]]+)\])? )?(?<place>.+)$/;
const PLACE = /^(?!eval at )(.+):(\d+):\d+$/;
const NOT_FOUND = /([\w$]+) is not (?:a function|defined)|\(reading '([\w$]+)'\)/;
/** Some runners print a title or the bare message first. */
const HEADER = /^ *(?=(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?: )/m;
/** The failing line in an excerpt of source, and any line of one. */
const MARKED_LINE = /^ *> +(\d+) \|(.*)/m;
const EXCERPT = /\n(?: *>)? +\d+ \|/;

export function readJavaScriptTrace(text: string, root: string, message: string): Stack {
  const printed = framesByLine(text.slice(Math.max(0, text.lastIndexOf("\nCaused by: "))), (line) =>
    frameOf(line, root),
  );
  if (printed.length === 0) return NO_STACK;
  // Babel's source maps name a frame after what it calls. That shows when the innermost has the name that was not found.
  const missing = NOT_FOUND.exec((message || text).slice(0, 300));
  const isShifted = missing !== null && printed.at(-1)?.function === (missing[1] ?? missing[2]);
  const [, markedLine, code] = MARKED_LINE.exec(text) ?? [];
  const frames = printed.map(
    ({ file, line, alias }, i): Frame => ({
      file,
      line,
      function: alias ?? printed[isShifted ? i - 1 : i]?.function,
      ...(line === Number(markedLine) && { code: code?.trim() }),
    }),
  );
  return { frames, message: text.slice(Math.max(0, text.search(HEADER))).split(EXCERPT, 1)[0] };
}

function frameOf(printed: string, root: string): PrintedFrame | undefined {
  const { name, alias, place } =
    (V8_CALL.exec(printed) ?? V8_PLACE.exec(printed) ?? VITEST.exec(printed))?.groups ?? {};
  const [, file, line] = PLACE.exec(place ?? "") ?? [];
  if (file === undefined) return undefined;
  return { file: printedPath(root, file), line: Number(line), function: name?.split(/[. ]/).at(-1), alias };
}
