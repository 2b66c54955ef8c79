import { relativeTo } from "../paths.js";
import { framesByLine, type Stack } from "./dialect.js";

/** `at Cart.total (src/cart.js:12:3)`, and Vitest's `❯ total src/cart.js:12:3` */
const FRAME = /^(?:at|❯) (?:async )?(?:(?:new )?([^\s(]+)(?: \[as \w+\])? \(?)?([^\s(][^(]*?):(\d+):\d+\)?$/;
const NOT_FOUND = /\.(\w+) is not a function|\(reading '(\w+)'\)/;

export function readJavaScriptTrace(text: string, root: string, message: string): Stack {
  const frames = framesByLine(text.slice(Math.max(0, text.lastIndexOf("\nCaused by: "))), (printed) => {
    const [, name, file, line] = FRAME.exec(printed) ?? [];
    if (file === undefined) return undefined;
    return { file: relativeTo(root, file), line: Number(line), function: name?.split(".").at(-1) };
  });
  // Jest's source maps name a frame after what it calls, which shows when the innermost has the name that was not found.
  const missing = NOT_FOUND.exec((message || text).slice(0, 300));
  const isShifted = missing && frames.at(-1)?.function === (missing[1] ?? missing[2]);
  return { frames: isShifted ? frames.map((frame, i) => ({ ...frame, function: frames[i - 1]?.function })) : frames };
}
