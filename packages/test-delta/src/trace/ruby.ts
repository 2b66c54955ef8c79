import { printedPath } from "../paths.js";
import { framesByLine, type Stack } from "./dialect.js";

/** ``./lib/cart.rb:2:in `total'``, and since Ruby 3.4 `…:in 'Cart#total'` */
const FRAME = /^(?:# |from )?(.+?):(\d+):in [`'](.+?)'/;

export function readRubyTrace(text: string, root: string): Stack {
  const frames = framesByLine(text, (printed) => {
    const [, file, line, name = ""] = FRAME.exec(printed) ?? [];
    if (file === undefined) return undefined;
    return { file: printedPath(root, file), line: Number(line), function: name.split(/ in |[#.]/).at(-1) };
  });
  return { frames };
}
