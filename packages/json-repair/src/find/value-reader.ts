// Reads values at places in one reply, within a budget that keeps the whole search linear.
import { opensJson } from "../repair/ascii.js";
import { Budget } from "../repair/budget.js";
import { LAST_RESORT_LENGTH, lastResort } from "../repair/last-resort.js";
import type { Note } from "../repair/repair-log.js";
import type { ReadOptions } from "../repair/source.js";
import { type Candidate, readCandidate } from "./candidate.js";
import { hasDoubledQuotes, readUndoubled } from "./doubled-quotes.js";
import { findSignpost, looseExtent } from "./extent.js";
import { patternsFor } from "./landmarks.js";
import { mayHoldDelimiter } from "./reasoning.js";
import { placesOfSecondTry, standsAsSecondTry } from "./second-try.js";

/** After these repairs a value may have run over the text that follows it. */
const MAY_OVERRUN = ["inner-quote", "missing-quote"] as const;

export class ValueReader {
  /** What ends the search early: a value too deep, or text too tangled to read in linear time. */
  fatal: Candidate | undefined;
  private readonly budget: Budget;
  private lastResortBudget = LAST_RESORT_LENGTH;

  constructor(
    readonly reply: string,
    readonly options: ReadOptions,
    private readonly marker?: string,
  ) {
    this.budget = new Budget(reply.length);
  }

  /** A broken value ends at a marker, a mark of reasoning or a second try. */
  read(start: number, fenced: boolean): Candidate {
    const { reply, budget } = this;
    const options = fenced ? { ...this.options, fenced } : this.options;
    const undoubled = hasDoubledQuotes(reply, start) ? readUndoubled(reply, start, options, budget) : undefined;
    const candidate = this.noteFatal(undoubled ?? readCandidate(reply, start, options, budget));
    const { problem, isUnclosed, counts } = candidate;
    if (this.fatal || undoubled || !(problem || isUnclosed || MAY_OVERRUN.some((code) => counts.has(code))))
      return candidate;

    if (problem) {
      const { end, isClosed } = looseExtent(reply, start);
      candidate.end = Math.max(candidate.end, end);
      candidate.isUnclosed = !isClosed;
    }
    budget.payForReading(candidate.end - start);
    const end = this.findSignpost(candidate) ?? this.findSecondTry(candidate, options);
    if (end === undefined) return candidate;
    const shorter = this.noteFatal(readCandidate(reply.slice(0, end), start, options, budget));
    return shorter.problem ? { ...shorter, end, isUnclosed: true } : shorter;
  }

  /** Hands a value that our own rules cannot read to jsonrepair. */
  tryLastResort(candidate: Candidate): Candidate {
    const { reply, options } = this;
    const { start, end, problem } = candidate;
    if (problem?.code !== "unreadable" || end - start > this.lastResortBudget || !opensJson(reply.charCodeAt(start)))
      return candidate;
    this.lastResortBudget -= end - start;
    const broken = reply.slice(start, end);
    const text = lastResort(broken);
    const again = text === undefined ? undefined : readCandidate(text, 0, options);
    if (text === undefined || !again || again.problem) return candidate;
    const isUnclosed = !/[\]}]\s*$/.test(broken);
    const notes: Note[] = [{ code: "last-resort", at: problem.at }];
    if (isUnclosed) notes.push({ code: options.finished ? "missing-bracket" : "truncated", at: end });
    return {
      ...candidate,
      value: again.value,
      origin: { text, from: 0, to: text.length, options },
      problem: undefined,
      isUnclosed,
      notes,
      counts: new Map(notes.map(({ code }) => [code, 1])),
    };
  }

  private noteFatal(candidate: Candidate): Candidate {
    if (candidate.problem?.code === "too-deep" || this.budget.isSpent) this.fatal ??= candidate;
    return candidate;
  }

  private findSignpost({ start, end }: Candidate): number | undefined {
    const { marker } = this;
    const text = this.reply.slice(start, end);
    if (!mayHoldDelimiter(text) && !(marker && text.includes(marker))) return undefined;
    const at = findSignpost(text, patternsFor(marker).insideValue);
    return at > 0 ? start + at : undefined;
  }

  private findSecondTry(candidate: Candidate, options: ReadOptions): number | undefined {
    const { reply } = this;
    // What is merely cut off is the start of valid JSON, with no second try in it.
    if (!candidate.problem && !(candidate.isUnclosed && candidate.counts.size > 1)) return undefined;
    for (const at of placesOfSecondTry(reply, candidate)) {
      if (standsAsSecondTry(reply, this.noteFatal(readCandidate(reply, at, options, this.budget)))) return at;
      if (this.fatal) break;
    }
    return undefined;
  }
}
