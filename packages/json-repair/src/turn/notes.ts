// Diagnostics while a reply is read. They hold an offset, since lines are counted only once the reply is complete.

import { createLineIndex, type Position } from "@kit/core";
import { REPAIRS, type RepairCode } from "../codes.js";
import { CALL_WARNINGS, TEXT_WARNINGS, type TurnCode, type TurnDiagnostic, type WarningCode } from "./codes.js";

export interface Note {
  /** Its own line and column, if it has them, count from `at`. */
  readonly diagnostic: TurnDiagnostic;
  readonly at?: number;
}

/** Leaves a call that cannot be read, from any depth. */
export class Refusal extends Error {
  constructor(
    readonly notes: readonly Note[],
    /** How far the reply had been read. */
    readonly reached: number,
  ) {
    super(notes[0]?.diagnostic.message);
  }
}

export function refusal(code: TurnCode, message: string, at: number, reached: number = at): Refusal {
  return new Refusal([{ diagnostic: { code, severity: "error", message }, at }], reached);
}

export function cutCall(at: number, reached?: number): Refusal {
  return refusal("truncated", "A tool call is cut off, and must not be run. Give it in full.", at, reached);
}

export function badCall(message: string, at: number, reached?: number): Refusal {
  return refusal("bad-tool-call", message, at, reached);
}

export function warning(code: WarningCode, at?: number): Note {
  return { diagnostic: { code, severity: "warning", message: { ...CALL_WARNINGS, ...TEXT_WARNINGS }[code] }, at };
}

export function repair(code: RepairCode, at: number): Note {
  return { diagnostic: { code, severity: REPAIRS[code][0], message: REPAIRS[code][1] }, at };
}

export function placeNotes(notes: readonly Note[], reply: string): TurnDiagnostic[] {
  const lines = createLineIndex(reply);
  const from = (base: Position, { line = 1, column = 1 }: Partial<Position>): Position => ({
    line: base.line + line - 1,
    column: line === 1 ? base.column + column - 1 : column,
  });
  return notes.map(({ diagnostic, at }) =>
    at === undefined ? diagnostic : { ...diagnostic, ...from(lines.positionAt(at), diagnostic) },
  );
}
