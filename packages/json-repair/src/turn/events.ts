import type { Result } from "@kit/core";
import type { OutputOf } from "../fit/schema/prepare.js";
import type { TurnCode } from "./codes.js";
import type { Tools } from "./toolbox.js";

export type ToolCall<T extends Tools | undefined = undefined> = T extends Tools
  ? { [Name in keyof T & string]: { readonly name: Name; readonly arguments: OutputOf<T[Name]> } }[keyof T & string]
  : { readonly name: string; readonly arguments: Record<string, unknown> };

/** It has an `id` where the model wrote one. */
export type TurnCall<T extends Tools | undefined = undefined> = ToolCall<T> & { readonly id?: string };

export interface Turn<T extends Tools | undefined = undefined> {
  readonly text: string;
  readonly reasoning: string;
  readonly calls: TurnCall<T>[];
}

/** The events of one call have the same `index`. Only `end` says what is safe to run: a later fault refuses the turn. */
export type TurnEvent<T extends Tools | undefined = undefined> =
  | { readonly type: "text" | "reasoning"; readonly text: string }
  | { readonly type: "call-start"; readonly index: number; readonly name: string }
  | {
      readonly type: "call-delta";
      readonly index: number;
      readonly name: string;
      /** For showing: no schema has checked it. Without `snapshots` it is the same object each time, updated in place. */
      readonly arguments: Record<string, unknown>;
    }
  | ({ readonly type: "call"; readonly index: number } & TurnCall<T>)
  | { readonly type: "end"; readonly result: Result<Turn<T>, TurnCode> };
