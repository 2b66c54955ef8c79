import { type Fit, kept, mismatch, readAs } from "../fit.js";
import { looseWord } from "../loose.js";
import type { EnumShape, Member } from "../shape.js";

/** As a test paper has it: `(C)` or `C)`. */
const OPTION_LETTER = /^\(?([a-z])\)$/;

export function fitEnum(value: unknown, shape: EnumShape, spelling?: string): Fit {
  if (shape.members.includes(value as Member)) return kept(value);
  const word = typeof value === "object" || value === undefined ? "" : looseWord(spelling ?? String(value));
  const [member, other] = (word && (shape.alike.get(word) ?? shape.alike.get(word.replace(OPTION_LETTER, "$1")))) || [];
  return member === undefined || other !== undefined ? mismatch(value, shape) : readAs("to-member", value, member);
}
