// Follows the value in a reply that is still arriving. It goes by the delimiters, fences and ranks of the full scan,
// and differs only in taking each value as it comes. Each character is read a bounded number of times.
import type { Search } from "../find/find-candidates.js";
import { passFence, patternsFor } from "../find/landmarks.js";
import { RANKS } from "../find/rank.js";
import { endOfReasoning, isMention } from "../find/reasoning.js";
import { CONTEXT_LENGTH, type Fence } from "../find/sighting.js";
import { matchAt } from "../find/text.js";
import { Followed } from "./followed.js";

/** A bracket starts a value when a key, string or container follows it, or when it starts a line or follows a colon. */
const VALUE_START: string = [
  /[{｛]\s{0,80}(?:["'“‘]|\*\*|[\w$]{1,60} ?:|\/[/*])/,
  /(?<![\w)])[[［]\s{0,80}["'“‘[{]/,
  /(?:(?<![^\n>=:▷])|(?<=[:=] |THINK\]))(?:\{|\[\s{0,80}(?:[-\d\]]|true|false|null))/,
]
  .map((pattern) => pattern.source)
  .join("|");
/** A fence is known once its language has ended. */
const FENCE = /(?<![`~])((?:`{3,9}|~{3,9})(?=[ \t]{0,9}[\w+#-]{0,20}[^\w+#`~ \t-]))/.source;
/** Enough of the text before a chunk to hold the start of any pattern that the chunk completes. */
const OVERLAP = 200;
const MENTION_LENGTH = 10;

export class Preview {
  /** The best of the values that have ended, and the one that came last. */
  private best: Followed | undefined;
  private last: Followed | undefined;
  /** Text outside any value, of which the first `searched` characters hold no landmark. */
  private outside = "";
  private searched = 0;
  /** What will end the reasoning that the text is in. */
  private reasoningEnd: RegExp | undefined;
  private fence: Fence | undefined;
  private sawText = false;
  private isMarked = false;
  private readonly landmarks: RegExp;

  constructor(private readonly search: Search) {
    this.landmarks = new RegExp(`${patternsFor(search.marker).signposts}|${FENCE}|${VALUE_START}`, "g");
  }

  get value(): unknown {
    return this.leader()?.value;
  }

  get openContainers(): readonly object[] {
    return this.last?.openContainers ?? [];
  }

  add(chunk: string): void {
    let text: string | undefined = chunk;
    while (text !== undefined) text = this.last?.isOpen ? this.readValue(this.last, text) : this.findValue(text);
  }

  private leader(): Followed | undefined {
    const { best, last } = this;
    if (!last || last.rank === RANKS.notJson) return best;
    if (!best) return last;
    const isAsLikely = last.rank === best.rank && last.rank >= RANKS.fenced;
    const isPicked = this.search.pick === "last" && (isAsLikely || (last.rank > RANKS.inCode && last.opensLike(best)));
    return last.rank > best.rank || isPicked || last.isSecondTryOf(best) ? last : best;
  }

  /** Gives the text after the value, once that has ended. */
  private readValue(value: Followed, chunk: string): string | undefined {
    const rest = value.add(chunk);
    if (!rest) return undefined;
    this.outside = rest.text.slice(0, rest.from);
    this.searched = rest.from;
    return rest.text.slice(rest.from);
  }

  /** Gives the text from the start of a value, once there is one. */
  private findValue(chunk: string): string | undefined {
    this.last?.noteTextAfter(chunk);
    const text = this.outside + chunk;
    let from = this.searched;
    for (;;) {
      const match = matchAt(this.reasoningEnd ?? this.landmarks, text, from);
      if (!match) break;
      const { 0: found, 1: delimiter, 2: marker, 3: fence, index } = match;
      this.noteText(text.slice(from, index));
      from = index + found.length;
      if (this.reasoningEnd) this.reasoningEnd = undefined;
      else if (delimiter) {
        // The words after a delimiter tell whether it is only mentioned.
        if (endOfReasoning(delimiter) && text.length - from < MENTION_LENGTH) {
          from = index;
          break;
        }
        this.passDelimiter(delimiter, text, index);
      } else if (marker) this.isMarked = true;
      else if (fence) {
        ({ fence: this.fence, next: from } = passFence(text, index, this.fence));
        this.sawText = true;
      } else return this.startValue(text, index);
    }
    const keepFrom = Math.max(from, text.length - OVERLAP);
    this.noteText(text.slice(from, keepFrom));
    const dropped = Math.max(0, keepFrom - CONTEXT_LENGTH);
    this.outside = text.slice(dropped);
    this.searched = keepFrom - dropped;
    this.fence &&= { ...this.fence, bodyStart: this.fence.bodyStart - dropped };
    return undefined;
  }

  private noteText(text: string): void {
    this.sawText ||= !this.reasoningEnd && /\S/.test(text);
  }

  private passDelimiter(delimiter: string, text: string, at: number): void {
    if (isMention(text, at, at + delimiter.length)) return;
    this.reasoningEnd = endOfReasoning(delimiter);
    if (!this.reasoningEnd) [this.best, this.last, this.fence, this.sawText] = [undefined, undefined, undefined, false];
  }

  private startValue(text: string, at: number): string {
    const { fence, isMarked, search } = this;
    const before = text.slice(Math.max(0, at - CONTEXT_LENGTH), at);
    const inBefore = fence && { ...fence, bodyStart: fence.bodyStart - (at - before.length) };
    this.best = this.leader();
    this.last = new Followed(search, { before, fence: inBefore, isFirst: !this.sawText, isMarked });
    this.fence &&= { ...this.fence, bodyStart: Number.NEGATIVE_INFINITY };
    this.sawText = true;
    this.isMarked = false;
    return text.slice(at);
  }
}
