import { framesByLine, type Stack } from "./dialect.js";

/** `at com.shop.Cart.total(Cart.java:12)` */
const FRAME = /^at (?:\S{1,80}\/)?([\w.$]+)\.([\w$<>]+)\(([\w$]+\.\w+):(\d+)\)/;

/** Java and Kotlin. Of a chain of causes, the last is the root. */
export function readJavaTrace(text: string): Stack {
  const frames = framesByLine(text.slice(Math.max(0, text.lastIndexOf("\nCaused by: "))), (printed) => {
    const [, owner, name, file, line] = FRAME.exec(printed) ?? [];
    if (owner === undefined) return undefined;
    const folder = owner.slice(0, owner.lastIndexOf(".") + 1).replaceAll(".", "/");
    return { file: `${folder}${file}`, line: Number(line), function: name };
  });
  return { frames };
}
