import { COLON, COMMA, DOUBLE_QUOTE, EQUALS, isJsonSpace, NO_CHARACTER, PLUS, SEMICOLON } from "./ascii.js";
import { passAside } from "./asides.js";
import { OUT_OF_STEPS, OutOfSteps } from "./budget.js";
import { isCloser, isOpener, type Kind, kindOf } from "./characters.js";
import { readCloser } from "./closers.js";
import { holdsNoTuple, makeRoomForKey, openerForKey, readOpener, reopenAsSet, startsSet } from "./openers.js";
import { awaitsValueOfKey, type Reading, startsMember } from "./reading.js";
import { canSkim, skim } from "./skim.js";
import { NEED_MORE, STOP, STUCK } from "./source.js";

type Outcome = "done" | "stuck" | "waiting";

export function parse(reading: Reading): Outcome {
  const { source, position: start } = reading;
  try {
    const outcome = takeTurns(reading);
    source.budget.payForReading(Math.max(reading.position, source.problem?.reached ?? 0) - start);
    if (!source.budget.isSpent) return outcome;
  } catch (error) {
    if (!(error instanceof OutOfSteps)) throw error;
  }
  source.stuck("unreadable", start, OUT_OF_STEPS);
  return "stuck";
}

function takeTurns(reading: Reading): Outcome {
  const { source, builder } = reading;
  const { text } = source;
  let i = reading.position;
  let next = reading.state === "part-of-string" ? readString(reading, i) : i;
  while (next >= 0) {
    i = next;
    if (builder.expected.length === 0 && reading.state === "value") {
      reading.position = i;
      return "done";
    }
    if (canSkim(reading.state) && builder.expected.length > 0) i = skim(reading, i);
    let code = NO_CHARACTER;
    for (; i < text.length; i++) {
      code = text.charCodeAt(i);
      if (!isJsonSpace(code)) break;
    }
    // Python joins strings that follow each other in parentheses.
    if (reading.state === "string" && i < text.length && kindOf(code) === "quote" && builder.expected.at(-1) === ")") {
      source.note("concatenation", i);
      reading.state = "string-and-plus";
    }
    if (reading.state === "string" && (code !== PLUS || i === text.length)) {
      if (i === text.length && !source.final) break;
      builder.put(reading.joined);
      reading.state = reading.strings.tookComma ? "separator" : "value";
      reading.commaAt = -1;
      if (builder.expected.length === 0) continue;
    }
    next = i < text.length ? step(reading, code, i) : NEED_MORE;
    if (next >= 0 && next <= i) {
      source.budget.runOut();
      return "stuck";
    }
  }
  reading.position = reading.state === "part-of-string" ? reading.strings.resumeAt : i;
  if (next === STUCK) return "stuck";
  if (next !== STOP && !source.final) {
    if (reading.state === "string") builder.preview(reading.joined);
    return "waiting";
  }
  const isInsideMember = awaitsValueOfKey(reading.state) || (next !== STOP && i < text.length);
  if (source.options.finished && (isInsideMember || (reading.state === "opener" && builder.expected.length === 1))) {
    source.stuck(
      "missing-value",
      awaitsValueOfKey(reading.state) ? builder.keyAt : i,
      "The text ends where a value is due. Give it in full.",
    );
    return "stuck";
  }
  return cutOff(reading, next === STOP ? i : text.length);
}

function cutOff(reading: Reading, at: number): "done" | "stuck" {
  const { source, builder } = reading;
  if (reading.state === "string-and-plus") builder.put(reading.joined);
  if (builder.root === undefined) {
    source.stuck("unreadable", at, "Expected a value.");
    return "stuck";
  }
  reading.position = at;
  const isAtWord =
    reading.state === "value" && at === source.text.length && kindOf(source.text.charCodeAt(at - 1)) === "other";
  const within = reading.strings.cut ? "string" : isAtWord ? "word" : undefined;
  reading.cut = { open: [...builder.containers], within, key: builder.key };
  source.note(source.options.finished ? "missing-bracket" : "truncated", at);
  while (builder.expected.length > 0) builder.close();
  return "done";
}

/** One turn. It gives an offset past `i`, or else why it cannot. */
function step(reading: Reading, code: number, i: number): number {
  const { source } = reading;
  const kind = kindOf(code);
  if (kind === "comma") return readComma(reading, code, i);
  if (isCloser(kind)) return readCloser(reading, kind, i);
  if (kind === "colon") return readColon(reading, code, i);
  if (kind === "odd-space") return reading.repair("odd-space", i, i + 1);
  if (code === PLUS && reading.state === "string") {
    reading.state = "string-and-plus";
    return reading.repair("concatenation", i, i + 1);
  }
  const skipped = code === DOUBLE_QUOTE || kind === "{" || kind === "[" ? i : passAside(reading, code, i);
  if (skipped !== i) return skipped;

  const before = reading.state;
  if (before === "value" && code === DOUBLE_QUOTE && isStrayQuote(reading, i))
    return source.mustWait() ? NEED_MORE : reading.repair("extra-quote", i, i + 1);
  const wantsKey = reading.builder.inObject && (startsMember(before) || before === "value" || before === "ellipsis");
  const next = wantsKey ? readKey(reading, kind, i) : readValue(reading, kind, i);
  if (next > i && before === "value") source.note("missing-comma", i);
  else if (next > i && before === "key") source.note("missing-colon", i);
  return next;
}

function readComma(reading: Reading, code: number, i: number): number {
  const { state } = reading;
  if (awaitsValueOfKey(state)) return reading.missingValue();
  if (startsMember(state)) return reading.repair("extra-comma", i, i + 1);
  if (code !== COMMA) reading.source.note(code === SEMICOLON ? "semicolon" : "full-width", i);
  reading.state = "separator";
  reading.commaAt = i;
  return i + 1;
}

function readColon(reading: Reading, code: number, i: number): number {
  const { source } = reading;
  if (reading.state === "key-and-colon") return reading.repair("wrong-colon", i, i + 1);
  if (reading.state !== "key") return source.stuck("unreadable", i, "Expected a key before this colon.");
  if (code === EQUALS && i + 1 === source.text.length) return NEED_MORE;
  reading.state = "key-and-colon";
  reading.sawQuotedKey ||= reading.keyWasQuoted;
  if (code === COLON) return i + 1;
  return code === EQUALS
    ? reading.repair("wrong-colon", i, source.text[i + 1] === ">" ? i + 2 : i + 1)
    : reading.repair("full-width", i, i + 1);
}

/** The quote of `[]"}`: it touches a closing bracket, and a comma or another bracket follows. */
function isStrayQuote(reading: Reading, i: number): boolean {
  const { source } = reading;
  if (!isCloser(kindOf(source.text.charCodeAt(i - 1)))) return false;
  source.look(i);
  const next = source.kindAt(source.skipBlank(i + 1));
  return (next === "comma" || next === "end" || isCloser(next)) && source.keyAt(i) !== "quoted";
}

function readKey(reading: Reading, kind: Kind, i: number): number {
  const { builder } = reading;
  if (isOpener(kind)) return openerForKey(reading, kind, i);
  const isSet = reading.state === "opener" && startsSet(reading, i);
  if (isSet === undefined) return NEED_MORE;
  if (isSet) {
    reopenAsSet(reading, i);
    return readValue(reading, kind, i);
  }
  const bold = reading.keys.bold(i);
  const next = bold ?? (kind === "quote" ? reading.keys.quoted(i) : reading.keys.bare(i));
  if (next < 0) return next;
  builder.key = reading.keys.value;
  builder.keyAt = i;
  reading.keyWasQuoted = kind === "quote";
  reading.sawQuotedKey ||= bold !== undefined;
  reading.state = bold === undefined ? "key" : "key-and-colon";
  return next;
}

function readValue(reading: Reading, kind: Kind, i: number): number {
  const { source, builder } = reading;
  if (reading.state === "string-and-plus" && kind !== "quote")
    return source.stuck("unreadable", i, 'Expected a string after "+".');
  if (kind === "(" && holdsNoTuple(source, i)) return source.mustWait() ? NEED_MORE : readWord(reading, i);
  if (isOpener(kind)) return readOpener(reading, kind, i);
  if (!builder.inObject && reading.state !== "string-and-plus" && (kind === "quote" || source.bareKeys)) {
    source.look(i);
    const key = source.keyAt(i);
    if (key === "quoted" || (key === "bare" && !source.valueAt(i))) {
      const placed = makeRoomForKey(reading, i);
      return placed < 0 ? placed : readKey(reading, kind, i);
    }
  }
  if (kind !== "quote") return readWord(reading, i);
  // In `"answer": "answer": "5"` the key is written twice.
  const again = reading.state === "key-and-colon" && source.text.startsWith(`"${builder.key}":`, i);
  if (again) return reading.repair("doubled-key", i, i + builder.key.length + '"":'.length);
  const from = reading.strings.begin(i);
  if (from < 0) return from;
  if (reading.state !== "string-and-plus") reading.joined = "";
  return readString(reading, from);
}

function readString(reading: Reading, from: number): number {
  const { strings, builder } = reading;
  const next = strings.read(from);
  if (next === NEED_MORE) {
    reading.state = "part-of-string";
    builder.preview(reading.joined + strings.value);
  } else if (next >= 0) {
    reading.state = "string";
    reading.joined += strings.value;
    if (strings.cut && builder.expected.length === 0) reading.source.note("truncated", next);
  }
  return next;
}

function readWord(reading: Reading, i: number): number {
  const { source, builder, words } = reading;
  const depth = builder.expected.length;
  if (reading.state === "key") {
    source.look(i);
    if (!source.valueAt(i)) return source.mustWait() ? NEED_MORE : reading.missingValue();
  }
  const next = words.read(i, builder.inObject, depth > 0);
  if (words.open && !source.final) {
    if (next >= 0 && words.value !== undefined) builder.preview(words.value);
    return NEED_MORE;
  }
  if (next < 0) return next;
  if (words.value === undefined) return NEED_MORE;
  builder.put(words.value, words.spelling);
  reading.state = "value";
  return next;
}
