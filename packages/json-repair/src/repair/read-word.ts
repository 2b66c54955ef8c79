import type { RepairCode } from "../codes.js";
import { BACKTICK, COMMA, DOUBLE_QUOTE, HASH, isDigit, LINE_FEED, OPEN_PAREN, SLASH, SPACE } from "./ascii.js";
import { isCloser, isOpener, isSpace, kindOf } from "./characters.js";
import type { Source } from "./source.js";

export type Scalar = string | number | boolean | null;

const LITERALS = new Map<string, readonly [Scalar, RepairCode?]>([
  ["true", [true]],
  ["false", [false]],
  ["null", [null]],
  ["True", [true, "foreign-literal"]],
  ["False", [false, "foreign-literal"]],
  ["None", [null, "foreign-literal"]],
  ["TRUE", [true, "foreign-literal"]],
  ["FALSE", [false, "foreign-literal"]],
  ["NULL", [null, "foreign-literal"]],
  ["Null", [null, "foreign-literal"]],
  ...["undefined", "NaN", "Infinity", "-Infinity", "+Infinity"].map(
    (word) => [word, [null, "not-a-json-value"]] as const,
  ),
]);
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const LOOSE_NUMBER = /^(?=[-+]?\.?\d)([-+]?)(0|[1-9](?:_?\d){0,400})?(?:\.(\d(?:_?\d){0,400})?)?([eE][+-]?\d+)?$/;
const RADIX_NUMBER = /^([-+]?)(0[xX][\da-fA-F]{1,256}|0[oO][0-7]{1,256}|0[bB][01]{1,256})$/;
const SPACED_DIGITS = /^-?\d{1,3} \d{3}(?!\d)/;
const PHONE_NUMBER = /^\+\d{8,}$/;
const HALF_NUMBER = /^[-+]?(?:\d*\.|[\d.]+[eE][+-]?|0[xX])?$/;

/** Reads a value that has no quotes or brackets: a number, a literal or bare words. */
export class WordReader {
  /** Undefined for half a literal at the end of the text. */
  value: Scalar | undefined;
  /** A number as JSON text, with its digits as they came. */
  spelling: string | undefined;
  /** Whether more text could still change the value. */
  open = false;
  private repair: RepairCode | undefined;

  constructor(private readonly source: Source) {}

  read(at: number, inObject: boolean, inContainer: boolean): number {
    const { source } = this;
    const { text } = source;
    let end = at;
    let code = 0;
    for (; end < text.length; end++) {
      code = text.charCodeAt(end);
      if (kindOf(code) !== "other" || code === SLASH || code === HASH) break;
    }
    const token = text.slice(at, end);
    this.open = end === text.length;
    if (this.open && inContainer && isHalfLiteral(token)) {
      this.value = undefined;
      return end;
    }
    if (!this.readLiteral(token)) return this.readPhrase(at, inObject);
    if (code === COMMA ? inObject && insideNumber(text, end) : !this.endsValue(end, inObject))
      return this.readPhrase(at, inObject);
    this.open ||= inObject && code === COMMA && end + 1 === text.length && typeof this.value === "number";
    if (!inObject && code === SPACE && SPACED_DIGITS.test(text.slice(at, end + 5))) source.note("split-number", at);
    if (this.repair) source.note(this.repair, at);
    if (typeof this.value === "number" && Math.abs(this.value) > Number.MAX_SAFE_INTEGER) {
      if (!Number.isFinite(this.value) || /^-?\d+$/.test(this.spelling ?? "")) source.note("unsafe-number", at);
    }
    return end;
  }

  private readLiteral(token: string): boolean {
    this.repair = undefined;
    this.spelling = undefined;
    if (JSON_NUMBER.test(token)) this.spelling = token;
    else {
      const literal = LITERALS.get(token);
      if (literal) {
        this.value = literal[0];
        this.repair = literal[1];
        return true;
      }
      this.spelling = respell(token);
      this.repair = "number-spelling";
    }
    this.value = Number(this.spelling);
    return this.spelling !== undefined;
  }

  /** Whether a literal ends here, unlike the 5 of `5 apples` and the 12 of `12:30`. */
  private endsValue(end: number, inObject: boolean): boolean {
    const { source } = this;
    source.look(end);
    const next = source.skipBlank(end);
    const kind = source.kindAt(next);
    let ends = source.crossedLine || kind === "end" || kind === "comma" || isCloser(kind) || source.fenceAt(next);
    ends ||= source.pastRemark(next, inObject) !== undefined;
    if (!ends && inObject)
      ends = next > end ? source.keyAndColonAt(next) || kind === "quote" : source.keyAt(next) === "quoted";
    else if (!ends)
      ends = next > end && (source.ellipsisAt(next) || (source.at(next) !== OPEN_PAREN && source.valueAt(next)));
    this.open = kind === "end" ? next === end : source.starved;
    return ends;
  }

  /** Bare words run to a comma, a closing bracket that is not their own, a comment or the end of the line. */
  private readPhrase(at: number, inObject: boolean): number {
    const { source } = this;
    const { text } = source;
    let depth = 0;
    let end = at;
    let i = at;
    for (; i < text.length; i++) {
      const code = text.charCodeAt(i);
      const kind = kindOf(code);
      const spaced = i > end;
      if (
        code === LINE_FEED ||
        (depth === 0 &&
          (isCloser(kind) || (kind === "comma" && !insideWord(text, i) && !(inObject && this.goesOnPastComma(i)))))
      )
        break;
      if (spaced && (text.startsWith("# ", i) || text.startsWith("//", i) || text.startsWith("/*", i))) break;
      if (code === BACKTICK && text.startsWith("```", i)) break;
      if (code === DOUBLE_QUOTE) return this.atQuote(at, end, i, inObject);
      if (isOpener(kind)) depth++;
      else if (isCloser(kind)) depth--;
      if (!isSpace(kind)) end = i + 1;
    }
    this.open = i === text.length || (i + 1 === text.length && text[i] === ",");
    const phrase = text.slice(at, end);
    if (!phrase || kindOf(phrase.charCodeAt(0)) === "colon" || (depth > 0 && !this.open))
      return source.stuck("unreadable", at, "Expected a value.", i);
    if (inObject && /(?:^|\s)[\w$-]+:\s/.test(phrase)) {
      return source.stuck(
        "ambiguous",
        at,
        "Cannot tell where this value ends and the next key starts. Put strings in quotes.",
        i,
      );
    }
    return this.finishPhrase(at, end, end, "unquoted-string");
  }

  private goesOnPastComma(at: number): boolean {
    const { source } = this;
    if (insideNumber(source.text, at)) return true;
    if (!source.options.commasInWords) return false;
    source.look(at);
    const next = source.skipBlank(at + 1);
    return (
      !source.crossedLine &&
      source.kindAt(next) === "other" &&
      !source.ellipsisAt(next) &&
      source.keyAt(next) === "none"
    );
  }

  private atQuote(at: number, end: number, quoteAt: number, inObject: boolean): number {
    const { source } = this;
    source.look(quoteAt);
    const startsKey = inObject && quoteAt > end && source.keyAt(quoteAt) === "quoted";
    const next = source.kindAt(source.skipBlank(quoteAt + 1));
    this.open = source.starved;
    if (startsKey) return this.finishPhrase(at, end, end, "unquoted-string");
    if (next !== "comma" && next !== "end" && !isCloser(next) && !source.crossedLine)
      return source.stuck("unreadable", at, "Expected a value.");
    if (this.readLiteral(source.text.slice(at, end))) {
      return source.stuck("ambiguous", at, "This value has one quote. Give it two, or none.");
    }
    return this.finishPhrase(at, quoteAt, quoteAt + 1, "missing-quote");
  }

  private finishPhrase(at: number, end: number, next: number, repair: RepairCode): number {
    this.source.note(repair, at);
    this.value = this.source.text.slice(at, end);
    this.spelling = undefined;
    return next;
  }
}

/** The semicolon of `text/html;charset=utf-8`. */
function insideWord(text: string, i: number): boolean {
  return text[i] === ";" && /^\w+[^\w:]/.test(text.slice(i + 1, i + 40));
}

/** The comma of `1,234.50`, where an object's next key cannot be. */
function insideNumber(text: string, i: number): boolean {
  return isDigit(text.charCodeAt(i + 1)) && /^\d,\d+(?![\w.]*"?\s*[:=])/.test(text.slice(i - 1, i + 40));
}

function isHalfLiteral(token: string): boolean {
  return (
    !LITERALS.has(token) && (HALF_NUMBER.test(token) || [...LITERALS.keys()].some((word) => word.startsWith(token)))
  );
}

/** A number of Python or JavaScript as JSON text. `007` and `+4712345678` are none: their zeros or sign would be lost. */
function respell(token: string): string | undefined {
  const radix = RADIX_NUMBER.exec(token);
  if (radix) return `${radix[1] === "-" ? "-" : ""}${BigInt(radix[2] as string)}`;
  const parts = LOOSE_NUMBER.exec(token);
  if (!parts || PHONE_NUMBER.test(token)) return undefined;
  const [, sign, whole = "0", fraction, exponent = ""] = parts;
  return `${sign === "-" ? "-" : ""}${whole}${fraction ? `.${fraction}` : ""}${exponent}`.replaceAll("_", "");
}
