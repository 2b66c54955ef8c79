// The events of one turn as the parts of an AI SDK stream. The SDK runs a tool as soon as it sees a `tool-call`, so those
// are sent last, once the whole turn is known to be sound.

import { type Result, unwrap } from "@kit/core";
import { wasCutOff } from "@tooling/model/finish-reason";
import { refuse } from "../options.js";
import type { TurnCode, TurnDiagnostic } from "./codes.js";
import type { Turn, TurnEvent } from "./events.js";
import { openTurnStream, type TurnStream } from "./stream-turn.js";
import type { Tools } from "./toolbox.js";
import type { TurnOptions } from "./turn-reading.js";

export interface Part {
  readonly type: string;
  readonly text?: string;
  readonly delta?: string;
  readonly error?: unknown;
  readonly [more: string]: unknown;
}

export interface Finish {
  readonly finishReason: { readonly unified: string; readonly raw?: string };
}

interface PendingCall {
  readonly id: string;
  readonly name: string;
  /** The JSON of its arguments as far as it has been sent, and the length of the reply at which more is due. */
  sent: string;
  dueAt: number;
  whole?: unknown;
}

const CUT_OFF = ["length", "content-filter", "error"];
/** Arguments are written out again each time they have grown by this share, which keeps the work linear. */
const GROWTH = 1 / 32;
/** What JSON text ends with while its value is still arriving. */
const OPEN_END = /(?:\\ud[89ab]\w\w)?"?[\]}]*$/;
const OPEN_END_LENGTH = 1000;
/** Nine letters and digits, which every chat template takes. */
const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(9)), (byte) => (byte % 36).toString(36)).join("");

export class SdkTurn {
  private stream: TurnStream<Tools> | undefined;
  private readonly calls = new Map<number, PendingCall>();
  private block: { readonly type: string; readonly id: string } | undefined;
  private length = 0;
  private hasOwnReasoning = false;
  private hasOwnCalls = false;

  constructor(
    private readonly options: TurnOptions<Tools>,
    private readonly onDiagnostics: ((diagnostics: readonly TurnDiagnostic[]) => void) | undefined,
  ) {}

  add(text: string): Part[] {
    this.length += text.length;
    if (text === "") return [];
    this.stream ??= this.open();
    return this.stream.push(text).flatMap((event) => this.partsOf(event));
  }

  /** A part that the provider made itself. */
  passOn(part: Part): Part[] {
    this.hasOwnReasoning ||= part.type.startsWith("reasoning");
    this.hasOwnCalls ||= part.type === "tool-call";
    return /^(?:reasoning|tool|file|source)/.test(part.type) ? [...this.closeBlock(), part] : [part];
  }

  end({ finishReason }: Finish): { readonly last: Part[] } & Finish {
    const events = this.stream?.end() ?? [];
    const last = [...events.flatMap((event) => this.partsOf(event)), ...this.closeBlock()];
    const ending = events.at(-1);
    if (ending?.type !== "end") return { last, finishReason };
    const isCut = CUT_OFF.includes(finishReason.unified) || wasCutOff(finishReason.raw);
    const result: Result<Turn<Tools>, TurnCode> = isCut && ending.result.ok && ending.result.value.calls.length > 0
      ? refuse("truncated", `The reply was cut off (${finishReason.raw ?? finishReason.unified}), so no call was run.`)
      : ending.result;
    if (result.diagnostics.length > 0) this.onDiagnostics?.(result.diagnostics);
    for (const { id } of this.calls.values()) last.push({ type: "tool-input-end", id });
    // A provider that has made calls itself may have left their text in as well.
    const calls = isCut || this.hasOwnCalls ? [] : this.callsOf(result);
    const hasCalls = calls.some(({ type }) => type === "tool-call");
    return {
      last: [...last, ...calls],
      finishReason: hasCalls ? { ...finishReason, unified: "tool-calls" } : finishReason,
    };
  }

  private open(): TurnStream<Tools> {
    // Where the provider has taken the reasoning out, the text does not start in it.
    const options = this.hasOwnReasoning ? { ...this.options, startsInReasoning: false } : this.options;
    const readsCalls = Object.keys(options.tools ?? {}).length > 0;
    return openTurnStream(options, { readsCalls, wantsOnlySureCalls: true })[0];
  }

  private callsOf(result: Result<Turn<Tools>, TurnCode>): Part[] {
    const all = [...this.calls.values()];
    const partOf = ({ id, name }: PendingCall, input: string): Part => ({
      type: "tool-call",
      toolCallId: id,
      toolName: name,
      input,
    });
    if (result.ok) {
      const kept = new Set(result.value.calls.map((call) => call.arguments));
      return all.filter(({ whole }) => kept.has(whole)).map((call) => partOf(call, JSON.stringify(call.whole)));
    }
    // Input that is no JSON makes the SDK run nothing, and tell the model, as it does for a provider's own broken call.
    const reasons = result.diagnostics.flatMap(({ severity, message }) => (severity === "error" ? [message] : []));
    const reason = `No call of this turn was run. ${reasons.join(" ")}`.replace(/[{}[\]]/g, "");
    if (all.length > 0) return all.map((call) => partOf(call, reason));
    try {
      unwrap(result);
      return [];
    } catch (error) {
      return [{ type: "error", error }];
    }
  }

  private partsOf(event: TurnEvent<Tools>): Part[] {
    if (event.type === "end") return [];
    if ("text" in event) {
      const opening = this.block?.type === event.type ? [] : [...this.closeBlock(), this.openBlock(event.type)];
      return [...opening, { type: `${event.type}-delta`, id: this.block?.id, delta: event.text }];
    }
    if (event.type === "call-start") {
      const id = newId();
      this.calls.set(event.index, { id, name: event.name, sent: "", dueAt: 0 });
      return [...this.closeBlock(), { type: "tool-input-start", id, toolName: event.name }];
    }
    const call = this.calls.get(event.index) as PendingCall;
    if (event.type === "call") call.whole = event.arguments;
    else if (this.length < call.dueAt) return [];
    const all = JSON.stringify(event.arguments);
    const json =
      event.type === "call" ? all : all.slice(0, -OPEN_END_LENGTH) + all.slice(-OPEN_END_LENGTH).replace(OPEN_END, "");
    const delta = json.startsWith(call.sent) ? json.slice(call.sent.length) : "";
    call.sent += delta;
    call.dueAt = this.length + all.length * GROWTH;
    return delta ? [{ type: "tool-input-delta", id: call.id, delta }] : [];
  }

  private openBlock(type: string): Part {
    this.block = { type, id: newId() };
    return { type: `${type}-start`, id: this.block.id };
  }

  private closeBlock(): Part[] {
    const { block } = this;
    this.block = undefined;
    return block ? [{ type: `${block.type}-end`, id: block.id }] : [];
  }
}
