// The step of a chain that a reply answers.
import type { Finding } from "@kit/core";
import type { LimitOptions } from "@kit/json-repair";
import type { Sources } from "../program/sources.js";

export type Phase = Finding["phase"];
export const PHASES = ["start", "middle", "end"] as const;

/** The dangerous call that a chain leads to. */
export interface Sink {
  readonly file: string;
  readonly line: number;
  readonly name: string;
}

export interface ReplyOptions extends LimitOptions {
  readonly phase: Phase;
  readonly sink: Sink;
  /** The function that the model was shown. */
  readonly function?: string;
  readonly chain?: readonly string[];
  /** With it, a line is checked against the length of its file. */
  readonly sources?: Sources;
}
