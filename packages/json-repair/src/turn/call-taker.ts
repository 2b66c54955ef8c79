// Reads what looks like a call, and decides whether the model makes it. One that starts with a token, outside quotes
// and fences, is taken as soon as it is whole. Any other is a draft until the text around it has been seen.

import { isRecord } from "@kit/core";
import { isEchoOfSchema } from "../fit/recognize.js";
import { ANY } from "../fit/shape.js";
import type { Extent } from "./calls/brackets.js";
import { ARGUMENT_KEYS, mentionsKey, TELLING_KEYS, WRAPPER_KEYS } from "./calls/call-keys.js";
import type { Context, Draft } from "./calls/draft.js";
import { addCalls, callsOf, followCalls } from "./calls/json-calls.js";
import { readCalls } from "./calls/read-calls.js";
import { DelimiterSet, type Found } from "./delimiters/delimiter-set.js";
import type { Grammar, InText } from "./delimiters/grammar.js";
import type { InputBuffer, Wait } from "./delimiters/input-buffer.js";
import { intentOf, NEXT_WORD, SURROUNDINGS } from "./examples.js";
import { badCall, cutCall, Refusal, refusal, warning } from "./notes.js";
import type { Transcript } from "./transcript.js";

/** A fence that the text has opened. */
export interface Fence {
  readonly sign: string;
  /** Where it closes, once that has been looked for. */
  closesAt?: number;
}

interface Attempt extends Draft {
  end: number;
  isBare: boolean;
  refusal?: Refusal;
}

/** Drafts that come to nothing may read the reply this many times over, and so many characters more. */
const PASSES = 8;
const FREE_CHARACTERS = 100_000;
/** A fence in another language holds code, and not calls. */
const LANGUAGE_OF_CALLS = /^(?:|json\w*|xml|py(?:thon)?|te?xt|plaintext|.*(?:tool|call|func).*)$/i;
const FENCE_SIGN = "```";

export class CallTaker {
  private readonly input: InputBuffer;
  private charactersReread = 0;
  /** Whether the calls so far are bare JSON. */
  private areBare: boolean | undefined;

  constructor(
    private readonly context: Context,
    private readonly grammar: Grammar,
    private readonly transcript: Transcript,
  ) {
    this.input = context.input;
  }

  forgetCalls(): void {
    this.transcript.forgetCalls();
    this.areBare = undefined;
  }

  *atCall(found: Found<InText>, fence: Fence | undefined): Wait<number> {
    const { input, transcript } = this;
    const { start, meaning } = found;
    const hasToken = meaning.is === "broken-call" || (meaning.is === "call" && meaning.hasToken);
    // A `tool_code` fence is the delimiter of its format.
    const isFenced = input.slice(start, start + FENCE_SIGN.length) === FENCE_SIGN;
    const setting = { before: this.textBefore(start), after: "", hasToken, isFenced };
    const isIntroducedAsExample = intentOf(setting) === "example";
    const isSure = hasToken && !isIntroducedAsExample && !fence;
    const attempt = this.newAttempt(isSure);
    yield* this.add(attempt, found, isSure ? () => this.take(attempt, start) : undefined);
    const { end, calls, refusal: fault } = attempt;
    if (isSure && !fault) return transcript.pass(this.take(attempt, start));

    const isInCode = fence !== undefined && (yield* this.closes(fence, start));
    if (fault && !isInCode && (!isIntroducedAsExample || isCut(fault))) throw fault;
    if (fault) return this.leaveAsText(start, found.end, attempt, hasToken);
    if (calls.length === 0 && attempt.isBare) return this.leaveAsText(start, end, attempt, false);
    const after = yield* input.peek(end, NEXT_WORD);
    if (isInCode || isDefinition(attempt) || intentOf({ ...setting, after }) === "example")
      return this.leaveAsText(start, end, attempt, true);
    return transcript.pass(this.take(attempt, start));
  }

  /** Undefined unless the fence holds calls and nothing else. */
  *atFence(start: number, bodyStart: number, sign: string): Wait<number | undefined> {
    const { input, grammar, transcript } = this;
    if (!LANGUAGE_OF_CALLS.test(input.slice(start + sign.length, bodyStart))) return undefined;
    const before = transcript.emitted.text === "" ? "" : this.textBefore(start);
    const setting = { before, after: "", hasToken: false, isFenced: true };
    const attempt = this.newAttempt(false);
    let next = yield* input.next(grammar.inText, bodyStart);
    while (next && startsCall(next.meaning) && !attempt.refusal) {
      const count = attempt.calls.length;
      yield* this.add(attempt, next);
      next = attempt.calls.length > count ? yield* input.next(grammar.inText, attempt.end) : undefined;
    }
    if (attempt.refusal && intentOf(setting) !== "example") throw attempt.refusal;
    const closerAt = yield* input.pastSpace(Math.max(bodyStart, attempt.end));
    const end = attempt.calls.length > 0 ? yield* input.pastRun(/[`~]*/y, closerAt) : closerAt;
    const holdsMore = end - closerAt < sign.length && end < input.length;
    if (attempt.refusal || attempt.calls.length === 0 || holdsMore) {
      this.giveUp(start, attempt);
      return undefined;
    }
    const following = yield* input.next(grammar.inText, end);
    const isFollowedByDelimiter = following !== undefined && following.meaning.is !== "json";
    const intent = intentOf({ ...setting, after: isFollowedByDelimiter ? "" : yield* input.peek(end, SURROUNDINGS) });
    if (intent === "example" || isDefinition(attempt)) return this.leaveAsText(start, end, attempt, true);
    if (intent === "unclear") attempt.notes.push(warning("fenced-call", start));
    attempt.end = end;
    return transcript.pass(this.take(attempt, start));
  }

  /** Whether JSON that has been sent as text holds calls after all, as `{"message": …, "tool_calls": […]}` does. */
  *atWrapper(start: number, { end, isClosed }: Extent, fence: Fence | undefined): Wait<boolean> {
    const { input, transcript } = this;
    if (!mentionsKey(input.slice(start, end), isClosed ? [...WRAPPER_KEYS, ...ARGUMENT_KEYS] : TELLING_KEYS))
      return false;
    const attempt = this.newAttempt(false);
    yield* this.addBare(attempt, start);
    if (attempt.calls.length === 0) return false;
    const after = yield* input.peek(attempt.end, NEXT_WORD);
    if (
      isDefinition(attempt) ||
      intentOf({ before: this.textBefore(start), after, hasToken: false, isFenced: false }) === "example"
    )
      transcript.notes.push(warning("only-example", start));
    else {
      if (fence) attempt.notes.push(warning("fenced-call", start));
      this.take(attempt, start);
    }
    return true;
  }

  /** A call that is not sure is previewed only at the start of a reply, where few turn out to be examples. */
  private newAttempt(isSure: boolean): Attempt {
    const { transcript } = this;
    const isPreviewed = isSure ? transcript.hasListener : transcript.previewsDrafts && transcript.emitted.text === "";
    const preview = isPreviewed ? transcript.preview.bind(transcript) : undefined;
    return { calls: [], notes: [], end: 0, isBare: false, preview };
  }

  private *add(attempt: Attempt, found: Found<InText>, onWhole?: () => void): Wait<void> {
    const { input } = this;
    const { meaning, start, end, isPartial } = found;
    try {
      const isOpenDelimiter = meaning.is === "broken-call" && !input.slice(start, end).includes("</");
      if (isPartial || (isOpenDelimiter && (yield* input.pastSpace(end)) === input.length))
        throw cutCall(start, input.length);
      if (meaning.is === "call")
        attempt.end = yield* readCalls(this.context, meaning.delimiters(), found, attempt, onWhole);
      else if (meaning.is === "json") yield* this.addBare(attempt, start);
      else throw badCall("Expected a tool's name and its arguments after this delimiter.", start, end);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      attempt.refusal = error;
      attempt.end = error.reached;
    }
  }

  private *addBare(attempt: Attempt, start: number): Wait<void> {
    const { context, input } = this;
    const form = this.grammar.bareCalls;
    const read = yield* context.json.read(start, "bare", followCalls(context, attempt, start, form));
    const calls = callsOf(read.value, form, false);
    attempt.isBare = true;
    attempt.end = read.end;
    const mayBeCall = read.isBroken
      ? read.end === input.length || mentionsKey(input.slice(start, read.end), TELLING_KEYS)
      : calls !== undefined;
    if (!mayBeCall) return;
    if (read.refusal) throw read.refusal;
    if (calls?.some(({ arguments: given }) => isSchema(given))) attempt.calls.push(...calls.slice(0, 1));
    else addCalls(attempt, calls ?? [], read, start);
    attempt.end = (yield* input.next(this.grammar.afterBareCall(), read.end))?.end ?? read.end;
  }

  /** Gives where the attempt ends. */
  private take(attempt: Attempt, start: number): number {
    if (attempt.calls.length > 0) {
      this.areBare ??= attempt.isBare;
      if (this.areBare !== attempt.isBare)
        throw badCall("Some calls have a delimiter, and some are bare JSON. Write all in one form.", start);
    }
    this.transcript.take(attempt.calls, attempt.notes);
    Object.assign(attempt, { calls: [], notes: [] });
    return attempt.end;
  }

  private leaveAsText(start: number, end: number, attempt: Attempt, isExample: boolean): number {
    const { transcript } = this;
    this.giveUp(start, attempt);
    if (isExample) transcript.notes.push(warning("only-example", start));
    transcript.enter(isExample ? "example" : attempt.isBare ? "json" : "code");
    transcript.emit("text", end);
    return end;
  }

  private giveUp(start: number, { end }: Attempt): void {
    this.transcript.dropPreviews();
    this.charactersReread += Math.max(0, end - start);
    if (this.charactersReread > PASSES * Math.max(start, end) + FREE_CHARACTERS)
      throw refusal("unreadable", "The reply holds too many broken examples of calls to read.", start);
  }

  private *closes(fence: Fence, from: number): Wait<boolean> {
    fence.closesAt ??= (yield* this.input.find(new DelimiterSet([[`{line}${fence.sign}`, null]]), from))?.start ?? -1;
    return fence.closesAt >= 0;
  }

  private textBefore(start: number): string {
    return this.input.slice(start - SURROUNDINGS, start);
  }
}

function startsCall(meaning: InText): boolean {
  return meaning.is === "call" || (meaning.is === "json" && meaning.mayBeCall);
}

function isCut({ notes }: Refusal): boolean {
  return notes.some(({ diagnostic }) => diagnostic.code === "truncated");
}

function isSchema(given: unknown): boolean {
  return isRecord(given) && isEchoOfSchema(given, ANY);
}

/** A tool's definition has the keys of a call. */
function isDefinition({ isBare, calls }: Attempt): boolean {
  return isBare && calls.some(({ arguments: given }) => isSchema(given));
}
