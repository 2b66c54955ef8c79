import { jsonrepair } from "jsonrepair";

/** jsonrepair takes quadratic time on some text, so it is given no more than this in one call of ours. */
export const LAST_RESORT_LENGTH = 10_000;

/** More of these than before means a value was made up, or cut in two. */
const STRUCTURE: readonly string[] = ["null", ",", ":", "[", "{"];

/** JSON text from jsonrepair, unless it added structure or changed the digits. */
export function lastResort(text: string): string | undefined {
  try {
    const repaired = jsonrepair(text);
    JSON.parse(repaired);
    const added = STRUCTURE.some((part) => repaired.split(part).length > text.split(part).length);
    const sameDigits = repaired.replace(/\D/g, "") === text.replace(/\D/g, "");
    return !added && sameDigits ? repaired : undefined;
  } catch {
    return undefined;
  }
}
