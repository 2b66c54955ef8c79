// One pass over a reply, mark by mark. Each call, JSON value and stretch of reasoning takes its own text, so that a
// mark inside one is none. Each method gives the offset to go on from.

import { isInSentence, isMention } from "../find/reasoning.js";
import { CallTaker, type Fence } from "./call-taker.js";
import { extentOf, IN_PROSE } from "./calls/brackets.js";
import type { Context } from "./calls/draft.js";
import type { Grammar, InReasoning, InText } from "./marks/grammar.js";
import type { InputBuffer, Wait } from "./marks/input-buffer.js";
import type { Found, MarkSet, Match } from "./marks/mark-set.js";
import { refusal, warning } from "./notes.js";
import type { Transcript } from "./transcript.js";

/** The text around a mark that tells whether a sentence speaks of it. */
const BEFORE_MENTION = 3;
const AFTER_MENTION = 12;
const ENDS_IN_REASONING = "The reply ends inside its reasoning. It may have run out of tokens.";

export class ReplyReader {
  private readonly input: InputBuffer;
  private readonly taker: CallTaker;
  private fence: Fence | undefined;
  /** Calls were left out as reasoning. */
  hasDroppedCalls = false;

  constructor(
    context: Context,
    private readonly grammar: Grammar,
    private readonly transcript: Transcript,
  ) {
    this.input = context.input;
    this.taker = new CallTaker(context, grammar, transcript);
  }

  *read(startsInReasoning: boolean): Wait<void> {
    const { input, grammar, transcript } = this;
    const emit = (to: number): void => transcript.emit("text", to);
    let at = startsInReasoning ? yield* this.readOpenedReasoning() : 0;
    for (
      let found = yield* input.find(grammar.inText, at, emit);
      found;
      found = yield* input.find(grammar.inText, at, emit)
    ) {
      emit(found.start);
      at = Math.max(found.start + 1, yield* this.atMark(found));
      transcript.enter(this.fence ? "code" : "prose");
    }
    emit(input.length);
  }

  private *atMark(found: Found<InText>): Wait<number> {
    const { meaning, start, end } = found;
    const { input, transcript, taker } = this;
    if (meaning.is === "fence") return yield* this.atFence(found);
    if (meaning.is === "json")
      return meaning.mayBeCall ? yield* taker.atCall(found, this.fence) : yield* this.atJson(start);
    const isCall = meaning.is === "call" || meaning.is === "broken-call";
    if (yield* this.isMentioned(found, !isCall)) return end;
    if (isCall) return yield* taker.atCall(found, this.fence);
    if (meaning.is === "end-of-reasoning") return this.atLoneEnd(found);
    if (this.fence && (yield* input.pastSpace(end)) < input.length) return end;
    if (meaning.is === "reasoning") {
      const ending = yield* this.readReasoning(meaning.inside(), transcript.pass(end));
      if (!ending) throw refusal("unfinished-reasoning", ENDS_IN_REASONING, start);
      return transcript.pass(ending.end);
    }
    if (meaning.is !== "result") return transcript.pass(end);
    transcript.notes.push(warning("invented-result", start));
    return transcript.pass((yield* input.find(meaning.ends, end))?.end ?? input.length);
  }

  /** In backticks or, if `mayBeInSentence`, between words. */
  private *isMentioned({ start, end }: Match, mayBeInSentence: boolean): Wait<boolean> {
    const before = this.input.slice(start - BEFORE_MENTION, start);
    if (!/[ `"'(]$/.test(before)) return false;
    const after = yield* this.input.peek(end, AFTER_MENTION);
    const [text, at] = [before + after, before.length];
    return isMention(text, at, at) || (mayBeInSentence && after.trim() !== "" && isInSentence(text, at, at));
  }

  /** Up to the mark that ends it or, where those are looked for, to a call. */
  private *readReasoning(inside: MarkSet<InReasoning>, from: number): Wait<Found<InReasoning> | undefined> {
    const { input, transcript } = this;
    const emit = (to: number): void => transcript.emit("reasoning", to);
    for (let at = from; ; ) {
      const found = yield* input.find(inside, at, emit);
      emit(found?.start ?? input.length);
      if (!found) return undefined;
      at = Math.max(found.end, found.start + 1);
      if (yield* this.isMentioned(found, false)) continue;
      if (found.meaning !== "silent") return found;
      transcript.pass(at);
    }
  }

  /** A model whose prompt opened the reasoning may go on to its calls with no closing mark. */
  private *readOpenedReasoning(): Wait<number> {
    const { input, grammar, transcript } = this;
    const inside = grammar.inOpenedReasoning();
    let ending = yield* this.readReasoning(inside, 0);
    if (ending?.meaning === "call") {
      let later: Found<InReasoning> | undefined = ending;
      while (later && later.meaning !== "end") later = yield* input.find(inside, later.end);
      if (!later) {
        transcript.notes.push(warning("missing-tag", ending.start));
        return ending.start;
      }
      while (ending?.meaning === "call") ending = yield* this.readReasoning(inside, ending.end);
    }
    if (ending) return transcript.pass(ending.end);
    const message = `${ENDS_IN_REASONING} If the prompt did not open any, set startsInReasoning to false.`;
    transcript.notes.push({ diagnostic: { code: "unfinished-reasoning", severity: "warning", message } });
    return input.length;
  }

  /** All before it was reasoning. Its calls can still be left out, but its text has been sent. */
  private atLoneEnd({ start, end }: Match): number {
    const { transcript } = this;
    if (transcript.emitted.text !== "") transcript.notes.push(warning("unopened-reasoning", start));
    this.hasDroppedCalls ||= transcript.calls.length > 0;
    this.taker.forgetCalls();
    this.fence = undefined;
    return transcript.pass(end);
  }

  /** JSON that does not start as a call does is text, and is sent as it arrives. */
  private *atJson(start: number): Wait<number> {
    const { input, transcript } = this;
    const emit = (to: number): void => transcript.emit("text", to);
    const stretch = transcript.enter(this.fence ? "code" : "json");
    const { end, isClosed } = yield* extentOf(input, start, IN_PROSE, emit);
    emit(end);
    if (isClosed && (yield* this.taker.atWrapper(start, end, this.fence))) stretch.kind = "example";
    return end;
  }

  private *atFence({ start }: Match): Wait<number> {
    const { input, fence } = this;
    const end = yield* input.pastRun(/[`~]*/y, start);
    const sign = input.slice(start, end);
    if (fence) {
      if (sign.startsWith(fence.sign)) this.fence = undefined;
      return end;
    }
    const bodyStart = yield* input.pastRun(/[\w+#-]*/y, end);
    const afterCalls = yield* this.taker.atFence(start, bodyStart, sign);
    if (afterCalls !== undefined) return afterCalls;
    if (/[\r\n]/.test(yield* input.peek(bodyStart, 1))) this.fence = { sign };
    return bodyStart;
  }
}
