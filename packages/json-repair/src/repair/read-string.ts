import {
  BACKSLASH,
  COLON,
  closesJson,
  DOUBLE_QUOTE,
  isAscii,
  isControl,
  isDigit,
  isJsonSpace,
  LINE_FEED,
  opensJson,
  PLUS,
  SPACE,
} from "./ascii.js";
import { type Closer, closes, isApostrophe, isCloser, isOpener, isSpace, isWordy, kindOf } from "./characters.js";
import { evidenceOfEnd } from "./closing-quote.js";
import { decodeString, isHalfEscape, isRawBackslash } from "./decode-string.js";
import { closingQuoteByLayout } from "./layout.js";
import { findFenceAtLineEnd, isLastMember, itemsAt, memberAt } from "./missing-quote.js";
import { FENCE_LENGTH, NEED_MORE, type Source } from "./source.js";

const HIGH_SURROGATE = /[\ud800-\udbff]/;
const UNCLEAR = "Cannot tell where this string ends. Close it, and escape each quote inside it.";

/** Reads one string value. It can stop where the text does and go on from there, so a stream reads it once. */
export class StringReader {
  /** The string, or as much of it as has arrived. */
  value = "";
  /** Where to call `read` again after NEED_MORE. */
  resumeAt = 0;
  /** Whether the string lacked its closing quote and ran over the comma after it. */
  tookComma = false;
  /** Whether the text ended inside the string. */
  cut = false;
  private start = 0;
  private opener: number = DOUBLE_QUOTE;
  private triple = false;
  /** The source of the string from earlier chunks. */
  private head = "";
  private escaped = false;
  private raw = false;
  private controlAt = -1;
  private innerQuotes = 0;
  private innerQuoteAt = -1;
  /** Whether it holds what may be the end of a key, as in `x", answer": "5`. */
  private holdsKey = false;
  private layoutEnd: number | undefined;
  /** Whether an inner quote has begun a quotation that none has ended yet. */
  private quoting = false;
  /** Whether a quote was passed that might have been the end, and that no pairing explains. */
  private doubtful = false;
  /** Whether a quote that might have been the end was passed because it ended a quotation. */
  private passedEnd = false;
  /** The brackets opened and not closed within the string. */
  private brackets = 0;
  /** The brackets closed and not opened within it. */
  private unopened = 0;
  private strayCloser = false;
  /** A line of only three backticks that ends no block within the string. */
  private fenceAt = -1;
  private inFence = false;

  constructor(
    private readonly source: Source,
    private readonly expected: readonly Closer[],
  ) {}

  /** Starts at an opening quote, and gives the offset to `read` from. */
  begin(at: number): number {
    const { source } = this;
    const opener = source.text.charCodeAt(at);
    source.look(at);
    this.triple = source.at(at + 1) === opener && source.at(at + 2) === opener;
    if (source.mustWait() && source.at(at + 1) === opener) return NEED_MORE;
    if (opener !== DOUBLE_QUOTE || this.triple) source.note("wrong-quotes", at);
    this.start = at;
    this.opener = opener;
    this.value = this.head = "";
    this.tookComma = this.cut = this.escaped = this.raw = this.quoting = false;
    this.doubtful = this.passedEnd = this.strayCloser = this.inFence = this.holdsKey = false;
    this.layoutEnd = undefined;
    this.innerQuotes = this.brackets = this.unopened = 0;
    this.controlAt = this.fenceAt = -1;
    return at + (this.triple ? 3 : 1);
  }

  read(from: number): number {
    const { source, opener } = this;
    const { text } = source;
    for (let i = from; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code === BACKSLASH) {
        if (isHalfEscape(text, i)) return this.atEndOfText(from, i);
        this.escaped = true;
        this.raw ||= isRawBackslash(text, i);
        if (text.charCodeAt(++i) === opener && this.endsPath(from, i)) return this.finish(from, i, i + 1);
      } else if (code === opener || (!isAscii(opener) && closes(opener, code))) {
        const end = this.triple ? this.atTripleQuote(from, i) : this.atQuote(from, i);
        if (end !== undefined) return end;
      } else if (isControl(code)) {
        const end =
          code === LINE_FEED && !this.triple && text.charCodeAt(i - 1) !== LINE_FEED
            ? this.atLineBreak(from, i)
            : undefined;
        if (end !== undefined) return end;
        if (this.controlAt < 0) this.controlAt = i;
      } else if (opensJson(code)) this.brackets++;
      else if (closesJson(code)) {
        if (this.brackets > 0) this.brackets--;
        else {
          this.unopened++;
          this.strayCloser ||= this.innerQuotes > 0;
        }
      }
    }
    const halfPair = text.length > from && HIGH_SURROGATE.test(text.slice(-1));
    return this.atEndOfText(from, halfPair ? text.length - 1 : text.length);
  }

  /** In `"C:\temp\", …` the last backslash ends a path and escapes nothing. */
  private endsPath(from: number, quoteAt: number): boolean {
    const { source } = this;
    const drive = source.text.startsWith(":\\", from + 1);
    if (!(this.raw || drive) || !source.final || evidenceOfEnd(source, quoteAt, this.expected) !== "strong")
      return false;
    // Text that is valid so far may only be cut off here.
    return this.raw || !source.starved;
  }

  private atTripleQuote(from: number, i: number): number | undefined {
    const { source, opener } = this;
    source.look(i);
    const ends = source.at(i + 1) === opener && source.at(i + 2) === opener && source.at(i + 3) !== opener;
    if (source.mustWait()) return this.pause(from, i);
    return ends ? this.finish(from, i, i + 3) : undefined;
  }

  private atQuote(from: number, i: number): number | undefined {
    const { source } = this;
    const shown = evidenceOfEnd(source, i, this.expected);
    if (source.mustWait()) return this.pause(from, i);
    if (shown === "strong" && this.innerQuotes > 0 && !this.holdsKey && i === this.endByLayout())
      return this.finishAtQuote(from, i);
    const evidence = shown === "weak" && this.isOverruledByLayout(i) ? "none" : shown;
    if (this.quoting ? evidence === "strong" && this.brackets === 0 : evidence !== "none") {
      const unpaired = this.quoting && (this.passedEnd || this.innerQuotes > 1);
      if (unpaired || (this.doubtful && this.strayCloser)) return source.stuck("ambiguous", this.start, UNCLEAR);
      return this.finishAtQuote(from, i);
    }
    if (!this.quoting && this.brackets === 0 && this.startsNextMember(from, i)) return this.finishUnclosed(from, i);

    const before = source.text.charCodeAt(i - 1);
    const after = source.at(i + 1);
    if (source.mustWait()) return this.pause(from, i);
    const apostrophe = isApostrophe(this.opener) && isWordy(before);
    if (this.quoting) {
      this.quoting = apostrophe && isWordy(after);
      this.passedEnd ||= evidence !== "none";
    } else if (!apostrophe && !isDigit(before) && !(before === SPACE && after === SPACE)) {
      // An apostrophe, an inch mark and a quote between spaces stand alone.
      // So does a quote that ends a word, but it may be the string's end.
      const endsWord =
        isWordy(before) &&
        (isSpace(kindOf(after)) || kindOf(after) === "comma" || after === COLON || isCloser(kindOf(after)));
      this.quoting = !endsWord;
      this.doubtful ||= endsWord;
    }
    this.holdsKey ||= this.brackets === 0 && after === COLON && source.valueAt(source.skipBlank(i + 2));
    if (this.innerQuotes++ === 0) this.innerQuoteAt = i;
    return undefined;
  }

  private endByLayout(): number {
    this.layoutEnd ??= this.opener === DOUBLE_QUOTE ? closingQuoteByLayout(this.source, this.start) : -1;
    return this.layoutEnd;
  }

  /** A weak sign of the end, in the middle of a line, counts for less than an end that the layout shows. */
  private isOverruledByLayout(quoteAt: number): boolean {
    const { source } = this;
    source.look(quoteAt);
    const next = source.skipBlank(quoteAt + 1);
    const kind = source.kindAt(next);
    if (source.crossedLine || source.bareKeys || source.at(next) === PLUS || source.keyAt(next) === "quoted")
      return false;
    const isValidSoFar = this.innerQuotes === 0 && (kind === "comma" || isCloser(kind));
    return !isValidSoFar && this.endByLayout() > quoteAt;
  }

  /** In `"Why?""` the first of the two last quotes closes nothing. After a digit it is an inch mark. */
  private finishAtQuote(from: number, at: number): number {
    const isDoubled =
      this.innerQuotes === 1 &&
      this.innerQuoteAt === at - 1 &&
      at - 1 > from &&
      this.opener === DOUBLE_QUOTE &&
      !/[\d\s]/.test(this.source.text.charAt(at - 2)) &&
      !this.source.text.slice(from, at - 1).includes('"');
    if (!isDoubled) return this.finish(from, at, at + 1);
    this.innerQuotes = 0;
    this.source.note("extra-quote", at - 1);
    return this.finish(from, at - 1, at + 1);
  }

  /** Whether this quote opens the next key or item: the string lacks its closing quote. */
  private startsNextMember(from: number, quoteAt: number): boolean {
    const { source } = this;
    let i = quoteAt - 1;
    while (i >= from && isSpace(kindOf(source.text.charCodeAt(i)))) i--;
    if (i >= from && i < quoteAt - 1 && this.expected.at(-1) === "}" && isLastMember(source, quoteAt)) return true;
    if (i < from || source.text[i] !== ",") return false;
    source.look(quoteAt);
    if (this.expected[this.expected.length - 1] === "}") return memberAt(source, quoteAt);
    return this.innerQuotes === 0 && itemsAt(source, quoteAt, this.expected.at(-1));
  }

  /** The string ends with its line when what comes next is structure: brackets, a key, or the end. */
  private atLineBreak(from: number, at: number): number | undefined {
    const { source } = this;
    source.look(at);
    let next = source.skipBlank(at);
    if (source.fenceAt(next) && source.text.lastIndexOf("\n", next) === at) {
      const bare = source.at(next + FENCE_LENGTH) <= SPACE;
      const closersAt = bare && !this.inFence && source.options.fenced ? this.closersBefore(from, at) : undefined;
      if (closersAt !== undefined) return this.finishUnclosed(from, closersAt);
      this.fenceAt = bare && !this.inFence ? at : -1;
      this.inFence = !this.inFence;
    }
    if (source.options.finished && /^\n\r?\n/.test(source.text.slice(at, at + 3))) {
      const closersAt = this.closersBefore(from, at, this.expected.length);
      if (closersAt !== undefined) return this.finishUnclosed(from, closersAt);
    }
    let closers = 0;
    for (let kind = source.kindAt(next); isCloser(kind) || (closers > 0 && (kind === "comma" || isOpener(kind))); ) {
      if (isCloser(kind)) closers++;
      next = source.skipBlank(next + 1);
      kind = source.kindAt(next);
    }
    const atEnd =
      closers > 0 && closers >= this.expected.length && (source.kindAt(next) === "end" || source.fenceAt(next));
    const ends =
      this.brackets === 0 &&
      !this.quoting &&
      (atEnd || memberAt(source, next) || (this.expected.at(-1) === "}" && isLastMember(source, next)));
    if (source.mustWait()) return this.pause(from, at);
    return ends ? this.finishUnclosed(from, at) : undefined;
  }

  private finishUnclosed(from: number, at: number): number {
    const { source } = this;
    if (this.doubtful || this.strayCloser || (this.innerQuotes % 2 === 1 && !isApostrophe(this.opener))) {
      return source.stuck("ambiguous", this.start, UNCLEAR);
    }
    let body = (this.head + source.text.slice(from, at)).trimEnd();
    this.tookComma = body.endsWith(",");
    if (this.tookComma) body = body.slice(0, -1);
    // A closing quote of another kind, as in "text” or "text'.
    const last = body.at(-1) ?? "";
    if (last === "”" ? !body.includes("“") : /['"]/.test(last) && body.indexOf(last) === body.length - 1)
      body = body.slice(0, -1);
    source.note("missing-quote", from + body.length);
    if (this.controlAt >= from + body.length) this.controlAt = -1;
    this.decode(body, from);
    return at;
  }

  private atEndOfText(from: number, at: number): number {
    const { source } = this;
    if (!source.final) return this.pause(from, at);
    const closedTriple = this.triple && /[\]}]$/.test(source.text.trimEnd());
    if (this.doubtful || this.strayCloser || closedTriple) return source.stuck("ambiguous", this.start, UNCLEAR, at);
    const { text, options } = source;
    const fenceAt = this.fenceAt < 0 && options.fenced ? findFenceAtLineEnd(text, from) : this.fenceAt;
    const next = fenceAt < 0 ? text.length : fenceAt;
    const closersAt = fenceAt >= 0 || options.finished ? this.closersBefore(from, next) : undefined;
    if (closersAt !== undefined) return this.finishUnclosed(from, closersAt);
    if (options.finished) return this.finishUnclosed(from, next);
    this.cut = true;
    if (fenceAt < 0) return this.finish(from, at, next);
    const end = text[fenceAt - 1] === "\r" ? fenceAt - 1 : fenceAt;
    if (this.controlAt >= end) this.controlAt = -1;
    return this.finish(from, end, next);
  }

  /** Where the brackets before `end` start that close the value and nothing in the string, if `least` of them do. */
  private closersBefore(from: number, end: number, least = 1): number | undefined {
    const { source, expected } = this;
    const offsets: number[] = [];
    for (let i = end - 1; i >= from && offsets.length < Math.min(this.unopened, expected.length); i--) {
      const code = source.text.charCodeAt(i);
      if (closesJson(code)) offsets.unshift(i);
      else if (!isJsonSpace(code)) break;
    }
    const doMatch = offsets.every((offset, i) => source.text[offset] === expected.at(-1 - i));
    return doMatch && offsets.length >= Math.max(1, least) ? offsets[0] : undefined;
  }

  private pause(from: number, at: number): number {
    const piece = this.source.text.slice(from, at);
    this.head += piece;
    this.value += this.escaped ? decodeString(piece, String.fromCharCode(this.opener), this.source, from) : piece;
    this.resumeAt = at;
    return NEED_MORE;
  }

  private finish(from: number, to: number, next: number): number {
    this.decode(this.head + this.source.text.slice(from, to), from);
    return next;
  }

  private decode(body: string, at: number): void {
    const isUnescaped = this.controlAt >= 0 && !this.triple;
    if (this.innerQuotes > 0) this.source.note("inner-quote", this.innerQuoteAt);
    if (isUnescaped) this.source.note("control-character", this.controlAt);
    this.value = this.escaped
      ? decodeString(body, String.fromCharCode(this.opener), this.source, at, isUnescaped)
      : body;
  }
}
