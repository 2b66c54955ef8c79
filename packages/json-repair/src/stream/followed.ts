import { type Candidate, candidateOf } from "../find/candidate.js";
import type { Search } from "../find/find-candidates.js";
import { findRankRule, RANKS } from "../find/rank.js";
import { openingOf } from "../find/second-try.js";
import { CONTEXT_LENGTH, type Fence, HEAD_LENGTH, sightingOf } from "../find/sighting.js";
import { parse } from "../repair/parser.js";
import { Reading } from "../repair/reading.js";

/** A token that has stayed unfinished for this long is read again only when it has doubled. */
const PATIENCE = 1024;

/** Where a value starts. The fence's offset counts from the start of `before`. */
export interface Setting {
  readonly before: string;
  readonly fence: Fence | undefined;
  readonly isFirst: boolean;
  readonly isMarked: boolean;
}

/** One value of a stream, while it arrives and after. */
export class Followed {
  isOpen = true;
  rank: number = RANKS.notJson;
  private readonly reading: Reading;
  private unread = "";
  /** The start of its own text, and of the text after it. */
  private head = "";
  private after = "";
  private length = 0;

  constructor(
    private readonly search: Search,
    private readonly setting: Setting,
  ) {
    this.reading = new Reading("", 0, { limits: search.limits, streaming: true });
  }

  get value(): unknown {
    return this.reading.builder.root;
  }

  get openContainers(): readonly object[] {
    return this.reading.builder.containers;
  }

  /** Once the value has ended, gives text that holds its end, and where that is. */
  add(chunk: string): { text: string; from: number } | undefined {
    const { reading } = this;
    const isNew = this.length < HEAD_LENGTH;
    if (isNew) this.head += chunk.slice(0, HEAD_LENGTH);
    this.length += chunk.length;
    this.unread += chunk;
    const waiting = reading.source.text.length - reading.position;
    if (waiting > PATIENCE && this.unread.length < waiting) return undefined;
    reading.append(this.unread);
    this.unread = "";
    this.isOpen = parse(reading) === "waiting";
    const { text } = reading.source;
    const from = Math.max(reading.position, 1);
    if (!this.isOpen) this.head = this.head.slice(0, this.length - (text.length - from));
    // Its start settles the rank of a value that goes on, and ranking takes as long as the value is.
    if (isNew || !this.isOpen) this.updateRank();
    return this.isOpen ? undefined : { text, from };
  }

  noteTextAfter(chunk: string): void {
    if (this.after.length >= CONTEXT_LENGTH || chunk === "") return;
    this.after += chunk.slice(0, CONTEXT_LENGTH);
    this.updateRank();
  }

  isSecondTryOf(first: Followed): boolean {
    const hasBrokenOff = first.reading.cut !== undefined || first.reading.source.problem !== undefined;
    return hasBrokenOff && this.opensLike(first);
  }

  opensLike({ head }: Followed): boolean {
    return openingOf(this.head, 0, this.head.length).startsWith(openingOf(head, 0, head.length));
  }

  private updateRank(): void {
    const { before, fence, isFirst, isMarked } = this.setting;
    if (this.search.marker !== undefined) {
      this.rank = isMarked ? RANKS.firstLine : RANKS.notJson;
      return;
    }
    const { source, sawQuotedKey, cut } = this.reading;
    const { problem } = source;
    const start = before.length;
    const candidate: Candidate = {
      ...candidateOf({
        start,
        end: start + this.head.length,
        value: problem ? undefined : this.value,
        problem,
        counts: source.repairs.counts(),
      }),
      sawQuotedKey,
      isUnclosed: cut !== undefined || this.isOpen,
    };
    this.rank = findRankRule(sightingOf(candidate, before + this.head + this.after, fence, isFirst)).rank;
  }
}
