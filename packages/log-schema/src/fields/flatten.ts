// A document as its leaves, each read by its rule. What is empty or ignored is left out.
import { type Comparator, EXACT, type Scalar } from "./compare.js";
import type { RuleNode } from "./field-rules.js";
import type { RemarkNode } from "./remarks.js";

export interface Leaf {
  readonly kind: "leaf";
  readonly leaves: 1;
  readonly value: Scalar;
  readonly comparator: Comparator;
  readonly read: unknown;
  /** It does not fit the schema, so it is wrong whatever it says. */
  readonly isMisfit?: true;
}

export interface Branch {
  readonly kind: "object";
  readonly leaves: number;
  readonly parts: ReadonlyMap<string, Part>;
}

export interface List {
  readonly kind: "list";
  readonly leaves: number;
  readonly isOrdered: boolean;
  /** By their place in the document. */
  readonly parts: ReadonlyMap<number, Part>;
}

export type Part = Leaf | Branch | List;

/** `document` is plain JSON. */
export function flatten(
  document: unknown,
  rule: RuleNode | undefined,
  remarks?: RemarkNode,
  outer: Comparator = EXACT,
): Part | undefined {
  if (document === null || document === "" || rule?.effect?.isIgnored) return undefined;
  const comparator = rule?.effect?.comparator ?? outer;
  if (typeof document !== "object") {
    const value = (comparator.readsAmounts && remarks?.written) || (document as Scalar);
    return { kind: "leaf", leaves: 1, value, comparator, read: comparator.read(value), isMisfit: remarks?.isMisfit };
  }
  let leaves = 0;
  function partsOf<Key extends string | number>(entries: Iterable<[Key, unknown]>): Map<Key, Part> {
    const parts = new Map<Key, Part>();
    for (const [key, value] of entries) {
      const part = flatten(
        value,
        rule?.inner.get(typeof key === "number" ? null : key),
        remarks?.inner.get(key),
        comparator,
      );
      if (part) parts.set(key, part);
      leaves += part?.leaves ?? 0;
    }
    return parts;
  }
  const part: Part = Array.isArray(document)
    ? { kind: "list", parts: partsOf(document.entries()), leaves, isOrdered: rule?.effect?.isOrdered === true }
    : { kind: "object", parts: partsOf(Object.entries(document as object)), leaves };
  if (leaves === 0) return undefined;
  if (!remarks?.isMisfit) return part;
  return { kind: "leaf", leaves: 1, value: JSON.stringify(document), comparator, read: undefined, isMisfit: true };
}

/** A value as it is after being stored, so that a log can be graded again alike. Nothing in it turns empty. */
export function asJson(value: unknown): unknown {
  return JSON.parse(
    JSON.stringify(value, (_, each: unknown) => {
      if (typeof each === "bigint" || (typeof each === "number" && !Number.isFinite(each))) return String(each);
      return each instanceof Map ? Object.fromEntries(each) : each instanceof Set ? [...each] : each;
    }),
  );
}
