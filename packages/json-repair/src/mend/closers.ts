// Closing brackets, and what may follow the last one.
import { COMMA, isAscii } from "./ascii.js";
import { containersClosed, unmatchedClosers } from "./brackets.js";
import { type Closer, isCloser, isSpace, kindOf } from "./characters.js";
import { awaitsValueOfKey, type Reading } from "./reading.js";
import { NEED_MORE } from "./source.js";

export function readCloser(reading: Reading, kind: Closer, i: number): number {
  const { source, builder } = reading;
  const { expected } = builder;
  if (awaitsValueOfKey(reading.state)) return reading.missingValue();
  if (expected.length === 0 || reading.state === "string-and-plus")
    return source.stuck("unreadable", i, "Expected a value.");
  const matches = expected[expected.length - 1] === kind;
  const count = matches ? 1 : containersClosed(source, i, expected);
  if (!matches && source.mustWait()) return NEED_MORE;
  if (count === undefined) return source.stuck("ambiguous", i, "This bracket does not match the one that is open.");
  if (count === 0) return reading.mend("extra-bracket", i, i + 1);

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
    if (count === 1 && goesOnAfterRoot(reading, next)) return reading.mend("extra-bracket", i, next);
    next = passSurplusClosers(reading, next);
  }
  if (!matches) source.note(count === 1 ? "wrong-bracket" : "missing-bracket", i);
  if (!isAscii(source.text.charCodeAt(i))) source.note("full-width", i);
  if (reading.state === "separator" && reading.commaAt >= 0) source.note("trailing-comma", reading.commaAt);
  for (let closed = 0; closed < count; closed++) builder.close();
  reading.state = "value";
  return next;
}

/** In `{"a": {"b": 1}}, "c": 2}` the outer object was closed too early, and stopping would lose the rest. */
function goesOnAfterRoot(reading: Reading, from: number): boolean {
  const { source } = reading;
  source.look(from);
  let next = source.skipBlank(from);
  while (isCloser(source.kindAt(next))) next = source.skipBlank(next + 1);
  const comma = source.at(next) === COMMA;
  if (comma) next = source.skipBlank(next + 1);
  if (!reading.builder.inObject) return comma && source.valueAt(next) && unmatchedClosers(source, next) === 1;
  const key = source.keyAt(next);
  if (key === "quoted" && comma) return true;
  return (
    (key === "quoted" || (comma && key !== "none" && key !== "cut" && source.bareKeys)) &&
    unmatchedClosers(source, next) === 1
  );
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
    end = reading.mend("extra-bracket", i, i + 1);
  }
  return end;
}
