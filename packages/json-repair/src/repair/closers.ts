// Closing brackets, and what may follow the last one.

import { isDeeperThan } from "@kit/core";
import { COMMA, isAscii } from "./ascii.js";
import { closerOfRun, containersClosed, unmatchedClosers } from "./brackets.js";
import { type Closer, isCloser, isSpace, kindOf } from "./characters.js";
import { awaitsValueOfKey, type Reading } from "./reading.js";
import { NEED_MORE } from "./source.js";

export function readCloser(reading: Reading, written: Closer, i: number): number {
  const { source, builder } = reading;
  const { expected } = builder;
  if (awaitsValueOfKey(reading.state)) return reading.missingValue();
  if (expected.length === 0 || reading.state === "string-and-plus")
    return source.stuck("unreadable", i, "Expected a value.");
  const endsSet = written === "}" && reading.setDepth === expected.length && !builder.inObject;
  if (endsSet) reading.setDepth = 0;
  const kind = endsSet ? "]" : written;
  const matches = expected[expected.length - 1] === kind;
  const count = matches ? 1 : containersClosed(source, i, expected);
  if (!matches && source.mustWait()) return NEED_MORE;
  if (count === undefined) return source.stuck("ambiguous", i, "This bracket does not match the one that is open.");
  if (count === 0) return reading.repair("extra-bracket", i, i + 1);

  if (matches && kind === "]" && endsRow(reading, i)) {
    builder.groupLast(builder.looseItems());
    reading.state = "value";
    return reading.repair("missing-bracket", i, i + 1);
  }

  let next = i + 1;
  if (reading.doubled.length > 0 && reading.doubled.at(-1) === expected.length) {
    source.look(i);
    next = source.skipBlank(next);
    if (source.mustWait()) return NEED_MORE;
    if (source.kindAt(next) === "comma")
      return source.stuck("ambiguous", i, "These values have no keys. Put them in an array.");
    next = source.kindAt(next) === "}" ? next + 1 : i + 1;
    reading.doubled.pop();
  }
  if (count === expected.length && source.final) {
    const rest = count === 1 ? afterRoot(reading, next) : "ends";
    if (rest === "goes on") return reading.repair("extra-bracket", i, next);
    if (rest === "is an item") {
      builder.wrapRoot();
      reading.state = "value";
      return reading.repair("missing-bracket", i, next);
    }
    next = passSurplusClosers(reading, next);
  }
  // In Python `("x")` is a string, and a model may mean either.
  if (matches && kind === ")" && reading.state === "value" && builder.itemCount() === 1)
    source.note("wrong-bracket", i);
  if (!matches) source.note(count === 1 ? "wrong-bracket" : "missing-bracket", i);
  if (!isAscii(source.text.charCodeAt(i))) source.note("full-width", i);
  if (reading.state === "separator" && reading.commaAt >= 0) source.note("trailing-comma", reading.commaAt);
  for (let closed = 0; closed < count; closed++) builder.close();
  reading.state = "value";
  return next;
}

/** In `[["a", "b"], "c", "d"], ["e", "f"]]` the second `]` ends a row that lacks its opening bracket. */
function endsRow({ source, builder }: Reading, at: number): boolean {
  if (!source.final || builder.looseItems() === 0) return false;
  source.look(at);
  const next = source.skipBlank(at + 1);
  const isBeforeRow = source.at(next) === COMMA && source.kindAt(source.skipBlank(next + 1)) === "[";
  const isLastRow = source.kindAt(next) === "]" && builder.looseItems() === (builder.firstItem() as unknown[]).length;
  const open = builder.expected.filter((closer) => closer !== ")").length;
  return (isBeforeRow || isLastRow) && unmatchedClosers(source, at + 1, false) >= open;
}

/**
 * Stopping at the outermost bracket may lose the rest. In `{"a": {"b": 1}}, "c": 2}` the object goes on, and in
 * `{"id": 1}, 2, 3]` it is an item of an array that lacks its opening bracket.
 */
function afterRoot(
  { source, builder, limits, followsComma }: Reading,
  from: number,
): "ends" | "goes on" | "is an item" {
  source.look(from);
  let next = source.skipBlank(from);
  const isSurplus = isCloser(source.kindAt(next));
  while (isCloser(source.kindAt(next))) next = source.skipBlank(next + 1);
  const comma = source.at(next) === COMMA;
  if (comma) next = source.skipBlank(next + 1);
  const key = builder.inObject ? source.keyAt(next) : "none";
  if (key === "quoted" && comma) return "goes on";
  const isLikelyKey = key === "quoted" || (comma && (key === "loose" || (key === "bare" && source.bareKeys)));
  if (isLikelyKey && unmatchedClosers(source, next) === 1) return "goes on";

  // Of values in a row only the first asks, since each would read all the rest.
  if (!comma || followsComma || !source.valueAt(next) || closerOfRun(source, next) !== "]") return "ends";
  const isRow = builder.inObject || (source.kindAt(next) === "[" && !Array.isArray(builder.firstItem()));
  if (!isRow) return "goes on";
  return isSurplus || isDeeperThan(builder.root, limits.maxDepth - 1) ? "ends" : "is an item";
}

function passSurplusClosers(reading: Reading, from: number): number {
  const { source } = reading;
  let end = from;
  for (let i = from; i < source.text.length; i++) {
    const kind = kindOf(source.text.charCodeAt(i));
    if (isSpace(kind)) continue;
    if (kind !== "}" && kind !== "]") break;
    if (reading.guessedArrayEnd)
      return source.stuck("ambiguous", i, "The brackets do not match: an array holds a key.");
    end = reading.repair("extra-bracket", i, i + 1);
  }
  return end;
}
