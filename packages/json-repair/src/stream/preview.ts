import { markerPattern, REASONING_TAG } from "../find/scan-reply.js";
import { parse } from "../mend/parser.js";
import { Reading } from "../mend/reading.js";
import type { Limits } from "../options.js";

/** A bracket starts a value when a key, string or container follows it, or when it starts a line or follows a colon. */
const VALUE_START: string = [
  /[{｛]\s{0,80}(?:["'“‘]|[\w$]{1,60} ?:|\/[/*])/,
  /(?<![\w\])])[[［]\s{0,80}["'“‘[{]/,
  /(?:(?<![^\n>=:])|(?<=[:=] ))(?:\{|\[\s{0,80}(?:[-\d\]]|true|false|null))/,
]
  .map((pattern) => pattern.source)
  .join("|");
/** Enough of the text before a chunk to hold the start of any pattern that the chunk completes. */
const OVERLAP = 200;
/** A token that has stayed unfinished for this long is read again only when it has doubled. */
const PATIENCE = 1024;

/** Follows the value in a reply that is still arriving. Each character is read a bounded number of times. */
export class Preview {
  value: unknown;
  private parser: Reading | undefined;
  /** Text outside any value, of which the first `searched` characters hold no landmark. */
  private outside = "";
  private searched = 0;
  private reasoning = false;
  /** Whether the next value to start is the one to follow. */
  private wanted: boolean;
  /** Whether the value stands where no later fence can displace it: first in the reply, or in a JSON fence. */
  private settled = false;
  private sawText = false;
  private following = false;
  private unread = "";
  private readonly landmarks: RegExp;

  constructor(
    private readonly limits: Limits,
    private readonly marker: string | undefined,
  ) {
    this.wanted = marker === undefined;
    const signal = marker === undefined ? "```json" : markerPattern(marker);
    this.landmarks = new RegExp(`${REASONING_TAG}|(${signal})|${VALUE_START}`, "g");
  }

  add(chunk: string): void {
    let text: string | undefined = chunk;
    while (text !== undefined) text = this.parser ? this.readValue(this.parser, text) : this.search(text);
  }

  /** Gives the text after the value, once that has ended. */
  private readValue(parser: Reading, chunk: string): string | undefined {
    this.unread += chunk;
    const waiting = parser.source.text.length - parser.position;
    if (waiting > PATIENCE && this.unread.length < waiting) return undefined;
    parser.append(this.unread);
    this.unread = "";
    const status = parse(parser);
    if (this.following) this.value = parser.builder.root;
    if (status === "waiting") return undefined;
    // What had no key in quotes may have been a bracket of the prose, so a later value takes its place.
    if (this.following && !parser.sawQuotedKey && this.marker === undefined) {
      this.wanted = true;
      if (status === "stuck") [this.value, this.settled] = [undefined, false];
    }
    this.parser = undefined;
    this.outside = parser.source.text;
    this.searched = Math.max(parser.position, 1);
    return "";
  }

  /** Gives the text from the start of a value, once there is one. */
  private search(chunk: string): string | undefined {
    const text = this.outside + chunk;
    let from = this.searched;
    this.landmarks.lastIndex = from;
    for (let match = this.landmarks.exec(text); match; match = this.landmarks.exec(text)) {
      const [found, closing, tag, signal] = match;
      this.sawText ||= !this.reasoning && /\S/.test(text.slice(from, match.index));
      from = match.index + found.length;
      if (tag) {
        if (closing && !this.reasoning)
          [this.value, this.wanted, this.settled, this.sawText] = [undefined, !this.marker, false, false];
        this.reasoning = !closing;
      } else if (this.reasoning) continue;
      else if (signal) {
        this.wanted ||= this.marker !== undefined || !this.settled;
        this.settled = true;
      } else {
        this.following = this.wanted;
        this.wanted = false;
        this.settled ||= !this.sawText;
        this.parser = new Reading("", 0, { limits: this.limits, streaming: true });
        return text.slice(match.index);
      }
    }
    const keepFrom = Math.max(from, text.length - OVERLAP);
    this.sawText ||= !this.reasoning && /\S/.test(text.slice(from, keepFrom));
    // Two more characters are kept for the patterns that look behind.
    this.outside = text.slice(Math.max(0, keepFrom - 2));
    this.searched = Math.min(keepFrom, 2);
    return undefined;
  }
}
