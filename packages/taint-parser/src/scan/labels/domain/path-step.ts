// The steps of an access path. Within one scan equal steps are one object, so they are compared with `===` and are
// keys of maps, also between a caller and its callee. `p->items[2]` is pointee, `[0]`, the field `items`, `[2]`.
import { memo } from "../../../memo.js";
import type { FieldIdentity } from "../../parse/syntax.js";

export interface FieldStep extends FieldIdentity {
  readonly kind: "field";
}

export interface ElementStep {
  readonly kind: "element";
  /** Absent where it is not known. */
  readonly index?: number;
}

/** The same data under another identity, so that a check of one is no check of the other. */
export interface CopyStep {
  readonly kind: "copy";
  readonly tag: string;
  /** It is a number that is made up of some bytes of other data. */
  readonly isMadeUp: boolean;
}

export type PathStep =
  | FieldStep
  | ElementStep
  | CopyStep
  | { readonly kind: "root" | "any-struct" | "pointee" | "text" | "number" | "checked" };

/** Starts a path that has no other step to start with. */
export const ROOT: PathStep = { kind: "root" };
/** Starts the paths in a struct whose fields hold whatever is stored in such fields. */
export const ANY_STRUCT: PathStep = { kind: "any-struct" };
export const POINTEE: PathStep = { kind: "pointee" };
/** The string that is there, and its length. */
export const TEXT: PathStep = { kind: "text" };
/** A number that was read from what is there. */
export const NUMBER: PathStep = { kind: "number" };
/** Only marks its object as checked. */
export const CHECKED: PathStep = { kind: "checked" };
export const ANY_ELEMENT: ElementStep = { kind: "element" };
export const FIRST_ELEMENT: ElementStep = { kind: "element", index: 0 };
/** Stands for several copies at once. */
export const MANY_COPIES: CopyStep = { kind: "copy", tag: "many", isMadeUp: false };

export const isField = (step: PathStep | undefined): step is FieldStep => step?.kind === "field";
export const isElement = (step: PathStep | undefined): step is ElementStep => step?.kind === "element";
export const isCopy = (step: PathStep): step is CopyStep => step.kind === "copy";
export const isInUnion = (step: PathStep): boolean => isField(step) && step.isInUnion;

/** A text that tells a step from the others, to build tags and names from. */
export function spell(step: PathStep): string {
  switch (step.kind) {
    case "field":
      return step.key;
    case "element":
      return `[${step.index ?? ""}]`;
    case "copy":
      return `~${step.isMadeUp ? "=" : ""}${step.tag}`;
    default:
      return step.kind;
  }
}

/** Interns the steps of one scan. */
export class PathSteps {
  private readonly fields = new Map<string, FieldStep>();
  private readonly elements = new Map<number, ElementStep>([[0, FIRST_ELEMENT]]);
  private readonly copies = new Map<string, CopyStep>([[MANY_COPIES.tag, MANY_COPIES]]);
  private readonly madeUp = new Map<string, CopyStep>();

  field({ key, tag, name, isLink, isInUnion }: FieldIdentity): FieldStep {
    return memo(this.fields, key, (): FieldStep => ({ kind: "field", key, tag, name, isLink, isInUnion }));
  }

  element(index: number): ElementStep {
    return memo(this.elements, index, (): ElementStep => ({ kind: "element", index }));
  }

  copy(tag: string, isMadeUp = false): CopyStep {
    return memo(isMadeUp ? this.madeUp : this.copies, tag, (): CopyStep => ({ kind: "copy", tag, isMadeUp }));
  }
}
