// One pass over a reply, delimiter by delimiter. Each call, JSON value and stretch of reasoning takes its own text, so
// that a delimiter inside one is none. Each method gives the offset to go on from.

import { isInSentence, isMention } from "../find/reasoning.js";
import { CallTaker, type Fence } from "./call-taker.js";
import { extentOf, IN_PROSE } from "./calls/brackets.js";
import type { Context } from "./calls/draft.js";
import type { DelimiterSet, Found, Match } from "./delimiters/delimiter-set.js";
import type { Grammar, InReasoning, InText } from "./delimiters/grammar.js";
import { finish, InputBuffer, type Wait } from "./delimiters/input-buffer.js";
import { badCall, refusal, warning } from "./notes.js";
import type { Transcript } from "./transcript.js";

/** The text around a delimiter that tells whether a sentence speaks of it. */
const BEFORE_MENTION = 3;
const AFTER_MENTION = 12;
const ENDS_AS_CALL = /[>}\])]\s*$/;
const END_LENGTH = 20;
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
    /** Otherwise calls are text. */
    private readonly readsCalls: boolean,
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
      at = Math.max(found.start + 1, yield* this.atDelimiter(found));
      transcript.enter(this.fence ? "code" : "prose");
    }
    emit(input.length);
  }

  private *atDelimiter(found: Found<InText>): Wait<number> {
    const { meaning, start, end } = found;
    const { input, transcript, taker } = this;
    if (meaning.is === "fence") return yield* this.atFence(found);
    if (meaning.is === "json")
      return meaning.mayBeCall && this.readsCalls ? yield* taker.atCall(found, this.fence) : yield* this.atJson(start);
    if (yield* this.isMentioned(found, meaning.is !== "call")) return end;
    if (meaning.is === "call" || meaning.is === "broken-call")
      return this.readsCalls ? yield* taker.atCall(found, this.fence) : end;
    if (found.isPartial) throw refusal("truncated", "The reply ends inside the header of a message.", start);
    if (this.fence && (yield* input.pastSpace(end)) < input.length) return end;
    if (this.closesElement(found)) return end;
    if (meaning.is === "end-of-reasoning") return this.atLoneEnd(found);
    if (meaning.is === "reasoning") {
      const ending = yield* this.readReasoning(meaning.inside(), transcript.pass(end));
      if (!ending) throw refusal("unfinished-reasoning", ENDS_IN_REASONING, start);
      return transcript.pass(ending.end);
    }
    return meaning.is === "result" ? yield* this.atResult(found, meaning) : transcript.pass(end);
  }

  /** `</s>` ends a turn, and also struck text in HTML. */
  private closesElement({ start, end, meaning }: Found<InText>): boolean {
    const { input, transcript } = this;
    const delimiter = input.slice(start, end).trim();
    const isLast = input.isComplete && end === input.length;
    return (
      meaning.is === "silent" &&
      isLast &&
      delimiter.startsWith("</") &&
      transcript.emitted.text.includes(delimiter.replace("/", ""))
    );
  }

  /** After a call, or in the user's place, the model has made it up, and all that follows rests on that. */
  private *atResult({ start, end }: Match, { ends, hasToken }: Extract<InText, { is: "result" }>): Wait<number> {
    const { input, transcript, grammar } = this;
    const followsCall = transcript.calls.length > 0;
    if (!hasToken && !followsCall) return end;
    transcript.notes.push(warning("invented-result", start));
    const closer = ends && !followsCall ? yield* input.find(ends, end) : undefined;
    if (closer) return transcript.pass(closer.end);
    const call = yield* input.find(grammar.callStarts(), end);
    if (call) transcript.notes.push(warning("invented-call", call.start));
    return transcript.pass((yield* input.whole()).length);
  }

  /** In backticks or, if `mayBeInSentence`, between words. */
  private *isMentioned({ start, end }: Match, mayBeInSentence: boolean): Wait<boolean> {
    const before = this.input.slice(start - BEFORE_MENTION, start);
    if (!/[ `"'(]$/.test(before)) return false;
    const after = yield* this.input.peek(end, AFTER_MENTION);
    const [text, at] = [before + after, before.length];
    return isMention(text, at, at) || (mayBeInSentence && after.trim() !== "" && isInSentence(text, at, at));
  }

  /** Up to the delimiter that ends it or, where those are looked for, to a call. */
  private *readReasoning(inside: DelimiterSet<InReasoning>, from: number): Wait<Found<InReasoning> | undefined> {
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

  /** A model whose prompt opened the reasoning may go on to its calls with no closing delimiter. */
  private *readOpenedReasoning(): Wait<number> {
    const { input, grammar, transcript } = this;
    const inside = grammar.inOpenedReasoning();
    let ending = yield* this.readReasoning(inside, 0);
    if (ending?.meaning === "call") {
      if (yield* this.endsWithCalls(inside, ending)) {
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

  /** Whether the reasoning is never closed, and no words follow its calls. */
  private *endsWithCalls(inside: DelimiterSet<InReasoning>, call: Found<InReasoning>): Wait<boolean> {
    const { input } = this;
    let last = call;
    for (let found = yield* input.find(inside, call.end); found; found = yield* input.find(inside, found.end)) {
      if (found.meaning === "end") return false;
      last = found;
    }
    const endsWithDelimiter = last.meaning === "silent" && (yield* input.pastSpace(last.end)) === input.length;
    const end = endsWithDelimiter ? last.start : input.length;
    return ENDS_AS_CALL.test(input.slice(end - END_LENGTH, end));
  }

  /** All before it was reasoning. Its calls can still be left out, but its text has been sent. */
  private atLoneEnd({ start, end }: Match): number {
    const { transcript } = this;
    if (transcript.emitted.text !== "") transcript.notes.push(warning("unopened-reasoning", start));
    this.hasDroppedCalls ||= transcript.calls.length > 0;
    this.taker.forgetCalls();
    return transcript.pass(end);
  }

  /** JSON that does not start as a call does is text, and is sent as it arrives. */
  private *atJson(start: number): Wait<number> {
    const { input, transcript } = this;
    const emit = (to: number): void => transcript.emit("text", to);
    const stretch = transcript.enter(this.fence ? "code" : "json");
    const extent = yield* extentOf(input, start, IN_PROSE, emit);
    emit(extent.end);
    if (!this.readsCalls) return extent.end;
    if (yield* this.taker.atWrapper(start, extent, this.fence)) stretch.kind = "example";
    else if (!extent.isClosed && !this.fence) {
      const passed = InputBuffer.of(input.slice(start, extent.end), input.toolNames);
      if (finish(passed.find(this.grammar.callStarts(), 0)))
        throw badCall("A call is inside a quote that is never closed.", start);
    }
    return extent.end;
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
    const afterCalls = this.readsCalls ? yield* this.taker.atFence(start, bodyStart, sign) : undefined;
    if (afterCalls !== undefined) return afterCalls;
    if (/[\r\n]/.test(yield* input.peek(bodyStart, 1))) this.fence = { sign };
    return bodyStart;
  }
}
