import { ASTERISK, BACKSLASH, COLON, DOUBLE_QUOTE, isAscii, LINE_FEED } from "./ascii.js";
import { closes, isApostrophe, isSpace, kindOf } from "./characters.js";
import { decodeString } from "./decode-string.js";
import { BOLD_KEY, NEED_MORE, type Source, STOP, WINDOW } from "./source.js";

const KEY_THEN_COLON = /^([^:]*?)["'”’]?\s?:/;
/** The rest of a key that was wrapped onto the next line. */
const REST_OF_KEY = /\n(?:[^"`\n,:{}[\]]{0,100}\w)?" ?:/y;
const ESCAPED_UNDERSCORE = /(?<!\\)\\_/g;

/** Reads one key. NEED_MORE on final text means that it was cut off. */
export class KeyReader {
  value = "";

  constructor(private readonly source: Source) {}

  quoted(at: number): number {
    const { source } = this;
    const { text } = source;
    const opener = text.charCodeAt(at);
    let escaped = false;
    let first = -1;
    let i = at + 1;
    for (; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code === BACKSLASH) {
        escaped = true;
        i++;
      } else if (code === opener || (!isAscii(opener) && closes(opener, code))) {
        if (text.charCodeAt(i + 1) === COLON) return this.finish(at, i, escaped, first);
        source.look(i);
        const next = source.skipBlank(i + 1);
        const kind = source.kindAt(next);
        if (kind === "end") return NEED_MORE;
        if (kind === "colon") return this.finish(at, i, escaped, first);
        if (first >= 0) continue;
        if (KEY_THEN_COLON.test(text.slice(at + 1, i))) break;
        if (source.valueAt(next) && text[i - 1] !== " ") return this.finish(at, i, escaped, first);
        if (source.mustWait()) return NEED_MORE;
        first = i;
      } else if (code === LINE_FEED) {
        if (text.startsWith("```", i + 1) && !text.slice(at, i).includes(":")) return STOP;
        REST_OF_KEY.lastIndex = i;
        if (first >= 0 || /[,:]/.test(text.slice(at, i)) || !REST_OF_KEY.test(text)) break;
      } else if (first >= 0 && /[,:{}[\]]/.test(text.charAt(i))) break;
    }
    if (i >= text.length) return NEED_MORE;
    // In `"name: "Oto"` the key lacks its closing quote.
    const unclosed = first < 0 ? KEY_THEN_COLON.exec(text.slice(at + 1, i)) : null;
    if (!unclosed) return source.stuck("missing-value", at, "Expected a key, a colon and a value.", i);
    source.note("missing-quote", at + unclosed[0].length);
    this.value = decodeString(unclosed[1] as string, text.charAt(at), source, at + 1);
    return at + unclosed[0].length;
  }

  private finish(at: number, end: number, escaped: boolean, innerQuote: number): number {
    const { source } = this;
    const body = source.text.slice(at + 1, end);
    if (source.text.charCodeAt(at) !== DOUBLE_QUOTE) source.note("wrong-quotes", at);
    const control = body.search(/[\0-\x1f]/);
    if (control >= 0) source.note("control-character", at + 1 + control);
    const isDoubled = innerQuote >= 0 && /^"[^"]+"$/.test(body);
    if (innerQuote >= 0) source.note(isDoubled ? "extra-quote" : "inner-quote", innerQuote);
    const key = isDoubled ? body.slice(1, -1) : body;
    this.value = escaped
      ? decodeString(this.unescapeUnderscores(key, at), source.text.charAt(at), source, at + 1)
      : key;
    return end + 1;
  }

  /** Models that write Markdown give `due\_date`. */
  private unescapeUnderscores(key: string, at: number): string {
    const plain = key.replace(ESCAPED_UNDERSCORE, "_");
    if (plain !== key) this.source.note("markdown", at);
    return plain;
  }

  /** Reads a key in bold with its colon. Undefined for any other. */
  bold(at: number): number | undefined {
    const { source } = this;
    if (source.text.charCodeAt(at) !== ASTERISK) return undefined;
    BOLD_KEY.lastIndex = at;
    const match = BOLD_KEY.exec(source.text);
    if (!match)
      return source.final || source.text.includes("\n", at) || source.text.length - at > WINDOW ? undefined : NEED_MORE;
    source.note("markdown", at);
    source.boldKeys = true;
    if (match[1] !== '"') source.note(match[1] ? "wrong-quotes" : "unquoted-key", at);
    this.value = (match[2] as string).replace(ESCAPED_UNDERSCORE, "_");
    return at + match[0].length;
  }

  /** A key without quotes runs to its colon. Without the colon nothing tells it from prose. */
  bare(at: number): number {
    const { source } = this;
    const { text } = source;
    let end = at;
    let i = at;
    for (; i < text.length; i++) {
      const code = text.charCodeAt(i);
      const kind = kindOf(code);
      if (code === BACKSLASH && text[i + 1] !== "_") break;
      if (kind === "other" || (isApostrophe(code) && kindOf(text.charCodeAt(i + 1)) === "other")) end = i + 1;
      else if (code === LINE_FEED || !isSpace(kind)) break;
    }
    const closed = i === end && kindOf(text.charCodeAt(i)) === "quote";
    source.look(i);
    const colon = source.skipBlank(closed ? i + 1 : i);
    if (source.kindAt(colon) === "end") return NEED_MORE;
    if (source.kindAt(colon) !== "colon" || end === at)
      return source.stuck("unreadable", at, "Expected a key, a colon and a value.");
    source.note(closed ? "missing-quote" : "unquoted-key", at);
    source.bareKeys ||= !closed;
    this.value = this.unescapeUnderscores(text.slice(at, end), at);
    return closed ? i + 1 : i;
  }
}
