// One reply, from its first chunk to its result. A whole reply is read as a stream of one chunk, so the two cannot
// differ.

import { capDiagnostics, fail, ok, type Result } from "@kit/core";
import { UNSAFE_TO_RUN } from "../fit/tool-rules.js";
import { type LimitOptions, limitsOf, tooLarge } from "../options.js";
import { refusedByStrict, type Strict } from "../strict.js";
import { JsonReader } from "./calls/json-reader.js";
import type { TurnCode } from "./codes.js";
import { type Grammar, grammarOf } from "./delimiters/grammar.js";
import { finish, InputBuffer, type Wait } from "./delimiters/input-buffer.js";
import type { Turn, TurnCall } from "./events.js";
import type { TurnFormat } from "./formats/format.js";
import { type Note, placeNotes, Refusal, warning } from "./notes.js";
import { ReplyReader } from "./reply-reader.js";
import { findStrayCall } from "./stray-calls.js";
import { Toolbox, type Tools } from "./toolbox.js";
import { type Listening, Transcript } from "./transcript.js";

export interface TurnOptions<T extends Tools | undefined = undefined> extends LimitOptions {
  /** The schema of each tool's arguments, by its name. With it, arguments are fitted and other names are refused. */
  readonly tools?: T;
  /** From `learnFormat`. Without it, the delimiters of the reply choose among the built-in formats. */
  readonly format?: TurnFormat;
  /** The prompt ends inside the reasoning. By default the format says so, or else it does not. */
  readonly startsInReasoning?: boolean;
  /** Refuses a turn that comes with any warning, or with one of these codes. */
  readonly strict?: Strict<TurnCode>;
}

export class TurnReading {
  private readonly toolbox: Toolbox;
  private readonly grammar: Grammar;
  private readonly input: InputBuffer;
  private readonly transcript: Transcript;
  private readonly reader: ReplyReader;
  private readonly steps: Wait<void>;
  private waitsAt = 0;
  private length = 0;
  private refusal: Refusal | undefined;

  constructor(
    private readonly options: TurnOptions<Tools | undefined>,
    listening?: Listening,
    private readonly readsCalls = true,
  ) {
    const toolbox = new Toolbox(options.tools, limitsOf(options));
    const input = new InputBuffer(toolbox.names);
    this.toolbox = toolbox;
    this.input = input;
    this.grammar = grammarOf(options.format);
    this.transcript = new Transcript(input, toolbox, listening);
    this.reader = new ReplyReader(
      { input, toolbox, json: new JsonReader(input, toolbox.options) },
      this.grammar,
      this.transcript,
      readsCalls,
    );
    this.steps = this.reader.read(options.startsInReasoning ?? this.grammar.startsInReasoning);
  }

  get isTooLarge(): boolean {
    return this.length > this.toolbox.limits.maxLength;
  }

  add(chunk: string, isLast = false): void {
    this.length += chunk.length;
    if (this.isTooLarge || this.refusal) return;
    this.input.append(chunk, this.waitsAt);
    this.input.isComplete = isLast;
    try {
      this.waitsAt = this.steps.next().value ?? 0;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusal = error;
    }
  }

  /** Once the last chunk has been added. */
  result(): Result<Turn, TurnCode> {
    const { input, transcript, refusal } = this;
    const { limits } = this.toolbox;
    if (this.isTooLarge) return tooLarge(limits);
    const notes = refusal?.notes ?? [...transcript.callNotes, ...transcript.notes, ...this.findUnreadCalls()];
    const placed = notes.length > 0 ? placeNotes(notes, input.slice(0, input.length)) : [];
    const all = capDiagnostics(placed, limits.maxDiagnostics);
    const refused = refusedByStrict(all, UNSAFE_TO_RUN) ?? refusedByStrict(all, this.options.strict) ?? all;
    if (refused.some(({ severity }) => severity === "error")) return fail(refused);
    const { text, reasoning } = transcript.emitted;
    return ok({ text: text.trim(), reasoning: reasoning.trim(), calls: transcript.calls as TurnCall[] }, all);
  }

  /** For calls where none was read. */
  private findUnreadCalls(): Note[] {
    const { transcript, toolbox, grammar } = this;
    if (!this.readsCalls) return [];
    const stray = findStrayCall(transcript.emitted.text, toolbox, transcript.stretches);
    const reasoning = InputBuffer.of(transcript.emitted.reasoning, toolbox.names);
    const isOnlyInReasoning =
      transcript.calls.length === 0 &&
      (this.reader.hasDroppedCalls ||
        (reasoning.length > 0 &&
          (finish(reasoning.find(grammar.callStarts(), 0)) ?? findStrayCall(reasoning.text, toolbox)) !== undefined));
    return [...(stray ? [stray] : []), ...(isOnlyInReasoning ? [warning("call-in-reasoning")] : [])];
  }
}
