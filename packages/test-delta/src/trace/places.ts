import { printedPath } from "../paths.js";
import { framesByLine, type Stack } from "./dialect.js";

/** `src/Cart.php:12`, and a compiler's `tax/tax.go:3:26: undefined: rate` */
const PLACE = /^((?:[A-Z]:)?[\w./\\-][\w./\\@% -]*\.(?:php|go|rb|rs|swift)):(\d+)(?::|$)/;

/** Lines that start with a place, and name no function. */
export function readPlaces(text: string, root: string): Stack {
  const frames = framesByLine(text, (printed) => {
    const [, file, line] = PLACE.exec(printed) ?? [];
    // Words before a path are no part of it.
    if (file === undefined || /^[^/\\]* /.test(file)) return undefined;
    return { file: printedPath(root, file), line: Number(line) };
  });
  return { frames };
}
