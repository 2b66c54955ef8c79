import { printedPath } from "../paths.js";
import { framesByLine, type Stack } from "./dialect.js";

/** `at Shop.Cart.Total(Int32 a) in C:\shop\Cart.cs:line 9`. The framework's own frames have no place. */
const FRAME = /^at ([^(]+)\(.*?\) in (.+):line (\d+)$/;
/** The compiler's name for an async method or a lambda holds the written one: `<Total>d__3.MoveNext`. */
const GENERATED = /<(\w+)>/;

export function readDotnetTrace(text: string, root: string): Stack {
  const frames = framesByLine(text, (printed) => {
    const [, name = "", file, line] = FRAME.exec(printed) ?? [];
    if (file === undefined) return undefined;
    const written = GENERATED.exec(name)?.[1] ?? name.split(".").at(-1);
    return { file: printedPath(root, file), line: Number(line), function: written };
  });
  return { frames };
}
