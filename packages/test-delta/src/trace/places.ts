import { relativeTo } from "../paths.js";
import { framesByLine, type Stack } from "./dialect.js";

/** `src/Cart.php:12` */
const PLACE = /^([\w./\\-]+\.(?:php|go|rb|rs|swift)):(\d+)(?::| \+0x|$)/;

/** Lines that start with a place, and name no function. */
export function readPlaces(text: string, root: string): Stack {
  const frames = framesByLine(text, (printed) => {
    const [, file, line] = PLACE.exec(printed) ?? [];
    return file === undefined ? undefined : { file: relativeTo(root, file), line: Number(line) };
  });
  return { frames };
}
