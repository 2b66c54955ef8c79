// What has been made of a reply so far, and the events that tell of it. Text that has been sent is never taken back.

import type { Growing } from "../stream/json-stream.js";
import { Snapshots } from "../stream/snapshots.js";
import type { InputBuffer } from "./delimiters/input-buffer.js";
import type { TurnCall, TurnEvent } from "./events.js";
import type { Note } from "./notes.js";
import type { Stretch } from "./stray-calls.js";
import type { Call, Toolbox } from "./toolbox.js";

export type Channel = "text" | "reasoning";

export interface Listening {
  readonly events: TurnEvent[];
  readonly snapshots?: boolean;
  /** No `call-start` comes for what may yet turn out to be an example. */
  readonly wantsOnlySureCalls?: boolean;
}

export class Transcript {
  readonly emitted = { text: "", reasoning: "" };
  /** The text from each offset on is of that kind, for the search for calls in unknown forms. */
  readonly stretches: Stretch[] = [{ from: 0, kind: "prose" }];
  calls: Call[] = [];
  /** About the calls, and about all else. */
  callNotes: Note[] = [];
  readonly notes: Note[] = [];
  /** All before this offset has been said or passed. */
  private done = 0;
  /** White space at the start or after a delimiter, which is sent only if more follows. */
  private readonly gaps: Record<Channel, string | undefined> = { text: "", reasoning: "" };
  /** The index of the next call to be taken, and the names of those from it on that have been announced. */
  private index = 0;
  private announced: string[] = [];
  private readonly snapshots: Snapshots | undefined;

  constructor(
    private readonly input: InputBuffer,
    private readonly toolbox: Toolbox,
    private readonly listening: Listening | undefined,
  ) {
    this.snapshots = listening?.snapshots ? new Snapshots() : undefined;
  }

  get hasListener(): boolean {
    return this.listening !== undefined;
  }

  get previewsDrafts(): boolean {
    return this.hasListener && !this.listening?.wantsOnlySureCalls;
  }

  forgetCalls(): void {
    this.calls = [];
    this.callNotes = [];
  }

  emit(channel: Channel, to: number): void {
    if (to <= this.done) return;
    const piece = this.input.slice(this.done, to);
    this.done = to;
    const gap = this.gaps[channel];
    if (gap !== undefined && !/\S/.test(piece)) {
      this.gaps[channel] = gap + piece;
      return;
    }
    const text = this.emitted[channel] === "" ? piece.trimStart() : (gap ?? "") + piece;
    this.gaps[channel] = undefined;
    this.emitted[channel] += text;
    this.listening?.events.push({ type: channel, text });
  }

  /** What is said from here on is of this kind. */
  enter(kind: Stretch["kind"]): Stretch {
    const stretch = { from: this.emitted.text.length, kind };
    if (this.stretches.at(-1)?.from === stretch.from) this.stretches.pop();
    this.stretches.push(stretch);
    return stretch;
  }

  /** Passes delimiters or calls, and gives the offset to go on from. */
  pass(to: number): number {
    this.done = to;
    this.gaps.text ??= "";
    this.gaps.reasoning ??= "";
    return to;
  }

  /** Of a call that is still arriving, `ahead` places after the next to be taken. */
  preview(ahead: number, written: string, growing?: Growing): void {
    const name = this.toolbox.nameOf(written);
    const index = this.index + ahead;
    if (ahead === this.announced.length) {
      this.announced.push(name);
      this.listening?.events.push({ type: "call-start", index, name });
    }
    if (!growing || this.announced[ahead] !== name) return;
    const value = this.snapshots ? this.snapshots.of(growing.value, growing.open) : growing.value;
    this.listening?.events.push({ type: "call-delta", index, name, arguments: value as Record<string, unknown> });
  }

  take(calls: readonly Call[], notes: readonly Note[]): void {
    for (const note of notes) this.callNotes.push(note);
    const names = calls.map(({ name }) => this.toolbox.nameOf(name));
    if (this.announced.some((name, ahead) => name !== names[ahead])) this.dropPreviews();
    for (const [ahead, call] of calls.entries()) {
      this.preview(ahead, call.name);
      const fitted = this.toolbox.fit(call, this.calls.length);
      for (const diagnostic of fitted.diagnostics) this.callNotes.push({ diagnostic });
      this.calls.push(fitted.ok ? fitted.value : call);
      if (fitted.ok)
        this.listening?.events.push({ type: "call", index: this.index + ahead, ...(fitted.value as TurnCall) });
    }
    this.dropPreviews();
  }

  /** No more comes of the calls that have been announced. */
  dropPreviews(): void {
    this.index += this.announced.length;
    this.announced = [];
  }
}
