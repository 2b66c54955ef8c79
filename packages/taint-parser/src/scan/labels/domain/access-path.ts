// A place is a path into memory, such as `p`, `*p` or `(*p).size`. It also stands for what was there when the
// function began, which is how a function is analysed once for all of its callers.
import { memo } from "../../../memo.js";
import { LINK, type Variable } from "../../parse/syntax.js";
import { isLink } from "../../parse/types.js";
import type { ParameterSource } from "../../rules/rule-data.js";
import type { Step } from "../../trail.js";

// The steps of a path, besides a field's key and an element such as `[2]`.
export const POINTEE = "*";
export const ANY_ELEMENT = "[]";
export const FIRST_ELEMENT = "[0]";
/** The string that is there, and its length. */
export const TEXT = "text";
/** A number that was read from what is there. */
export const NUMBER = "number";
/** Starts a step that gives the same data under another identity, so that a check of one is no check of the other. */
export const COPY = "~";
/** Stands for several copies at once. */
export const MANY_COPIES = "~many";

/** Past these, a path is known only by its last field. */
const MOST_POINTERS = 3;
const MOST_STEPS = 16;
const MOST_PLACES = 4000;
const ANY_STRUCT = "any struct";
/** Keeps the names of copies from growing without end in a loop. */
const LONGEST_TAG = 24;

/** `literal`: data that the program holds. `sealed`: what a cipher gave. */
export type Taint = "untrusted" | "secret" | "literal" | "sealed";

export interface Place {
  readonly id: number;
  /**
   * What it held at the start. `input`: what the caller had there. `stored`: whatever the program ever stores in a
   * global or a field of that name. `outside`: what `taint` says. `local` and `heap`: nothing.
   */
  readonly kind: "input" | "stored" | "outside" | "local" | "heap";
  readonly parent?: Place;
  readonly key: string;
  /** The variable, allocation or pointee that it is a part of. */
  readonly object: Place;
  readonly root: Place;
  readonly variable?: Variable;
  /** The same for places whose paths differ only in which copies they are. */
  readonly shape: number;
  readonly pointers: number;
  readonly steps: number;
  readonly taint?: Taint;
  /** Where the taint came from. */
  readonly source?: Step;
  /** The rule that makes it, or the object that it is part of, untrusted. */
  readonly entry?: ParameterSource;
  /** It stands for many places, so what a check shows of one is not known of it. */
  readonly isVague?: boolean;
  children?: Map<string, Place>;
}

type Root = Pick<Place, "kind" | "key" | "variable" | "taint" | "source" | "isVague">;

/** Says whether a new place under an entry point's parameter is where untrusted data starts. */
export type Classify = (
  parent: Place | undefined,
  key: string,
  root: Root,
) => Pick<Place, "source" | "entry"> | undefined;

export const isField = (key: string): boolean => key.includes(".") && !isCopy(key);
const hasKnownStruct = (key: string): boolean => isField(key) && !key.startsWith(".");
export const isElement = (key: string): boolean => key.startsWith("[");
export const isCopy = (key: string): boolean => key.startsWith(COPY);
export const fieldName = (key: string): string => key.slice(key.lastIndexOf(".") + 1);

/** The function must be analysed coarsely. */
export class TooManyPlaces extends Error {}

/** The places of one function. */
export class Places {
  readonly all: Place[] = [];
  /** For each shape, those that are one step longer. */
  private readonly shapes: (Map<string, number> | undefined)[] = [];
  private readonly roots = new Map<string | Variable, Place>();

  /**
   * With `classify`, the function is an entry point: it has no caller to ask. When it `isCoarse`, globals and the
   * fields of structs that are not its own are known only by what is stored in them anywhere.
   */
  constructor(
    readonly isCoarse: boolean,
    private readonly classify?: Classify,
  ) {}

  variable(variable: Variable): Place {
    const { storage, isConst } = variable;
    const isStored = this.classify !== undefined || (this.isCoarse && storage === "global");
    const kind = storage === "local" || isConst ? "local" : isStored ? "stored" : "input";
    return this.root(variable, { kind, key: variable.name, variable });
  }

  root(identity: string | Variable, root: Root): Place {
    return memo(this.roots, identity, () => this.add(undefined, root.key, root));
  }

  /** All that is reached through a field of that key, wherever its struct is. */
  anyField(key: string): Place {
    return this.root(`field ${key}`, { kind: "stored", key });
  }

  /** A struct whose fields hold whatever is stored in such fields. */
  anyStruct(): Place {
    return this.root(ANY_STRUCT, { kind: "stored", key: ANY_STRUCT });
  }

  child(of: Place, key: string): Place {
    const parent = isCopy(key) && isCopy(of.key) ? (of.parent as Place) : of;
    const known = parent.children?.get(key);
    if (known) return known;
    const child = this.create(parent, key);
    parent.children ??= new Map();
    parent.children.set(key, child);
    return child;
  }

  /** The place that stands for all that differ from this one only in which copies they are. */
  anyCopy(place: Place): Place {
    return place.parent ? this.child(this.anyCopy(place.parent), isCopy(place.key) ? MANY_COPIES : place.key) : place;
  }

  private create(parent: Place, key: string): Place {
    if (this.isCoarse && parent.kind === "stored" && (isCopy(key) || isElement(key)) && parent.key !== POINTEE)
      return parent;
    // A byte of some bytes of a buffer is some byte of that buffer.
    if (isElement(key) && withoutCopy(parent).key === ANY_ELEMENT) {
      const tag = `${isCopy(parent.key) ? parent.key : COPY}${key}`;
      return tag.length > LONGEST_TAG ? parent : this.child(parent, tag);
    }
    const isFar =
      (this.isCoarse || parent.root.key === ANY_STRUCT) &&
      (isOpen(parent) || parent.kind === "heap") &&
      hasKnownStruct(key);
    return isFar || isTooFar(parent, key) ? this.beyond(parent, key) : this.add(parent, key, parent.root);
  }

  private beyond(parent: Place, key: string): Place {
    const { taint, source, root } = parent;
    if (taint) return this.root(`beyond ${taint}`, { kind: "outside", key: root.key, taint, source, isVague: true });
    if (isField(key)) return this.anyField(key);
    const field = this.anyField(lastField(parent) ?? "");
    // The stand-in keeps one pointer and the last step, and no more.
    const pointee = field.children?.get(POINTEE) ?? this.child(field, POINTEE);
    return key === POINTEE || isCopy(key) ? pointee : this.child(pointee, key);
  }

  private shapeOf({ shape }: Place, key: string): number {
    const longer = this.shapes[shape] ?? new Map<string, number>();
    this.shapes[shape] = longer;
    return memo(longer, key, () => this.shapes.push(undefined) - 1);
  }

  private add(parent: Place | undefined, key: string, root: Root): Place {
    const start = parent?.taint ? undefined : this.classify?.(parent, key, root);
    const isObject = !parent || key === POINTEE;
    if (!this.isCoarse && this.all.length === MOST_PLACES) throw new TooManyPlaces();
    const place = {
      id: this.all.length,
      kind: start ? "outside" : (parent ?? root).kind,
      parent,
      key,
      variable: root.variable,
      shape: parent ? this.shapeOf(parent, isCopy(key) ? COPY : key) : this.shapes.push(undefined) - 1,
      pointers: (parent?.pointers ?? 0) + Number(key === POINTEE),
      steps: (parent?.steps ?? 0) + 1,
      taint: start ? "untrusted" : (parent ?? root).taint,
      source: (start ?? parent ?? root).source,
      entry: start?.entry ?? (key === POINTEE ? undefined : parent?.entry),
      isVague: (parent ?? root).isVague || key === MANY_COPIES,
      children: undefined,
    } as { -readonly [Key in keyof Place]: Place[Key] };
    place.object = isObject ? place : parent.object;
    place.root = parent?.root ?? place;
    this.all.push(place);
    return place;
  }
}

/** A field that comes again is a list or a tree, whose paths have no end. */
function isTooFar(parent: Place, key: string): boolean {
  if (parent.steps >= MOST_STEPS || (key === POINTEE && parent.pointers >= MOST_POINTERS)) return true;
  for (let place: Place | undefined = parent; place && isField(key); place = place.parent)
    if (place.key === key && place.parent) return true;
  return false;
}

/** Whether it is a pointer to a struct. */
export function holdsLink(place: Place): boolean {
  const { key, parent, variable } = withoutCopy(place);
  return variable && !parent ? isLink(variable.type) : key.startsWith(LINK);
}

function lastField(from: Place): string | undefined {
  let place: Place | undefined = from;
  while (place && !isField(place.key)) place = place.parent;
  return place?.key;
}

/** The keys from its object down to it. */
export function pathOf(place: Place): string[] {
  const keys: string[] = [];
  for (let at = place; at !== place.object; at = at.parent as Place) keys.push(at.key);
  return keys.reverse();
}

export function withoutCopy(place: Place): Place {
  return isCopy(place.key) ? (place.parent as Place) : place;
}

export function isText(place: Place): boolean {
  return withoutCopy(place).key === TEXT;
}

export function isAnyField({ kind, parent, variable }: Place): boolean {
  return kind === "stored" && !parent && !variable;
}

export function isShared({ object }: Place): boolean {
  return object.entry?.holds === "shared";
}

/** Whether what it first held may turn out to be untrusted or secret. */
export function isOpen({ kind }: Place): boolean {
  return kind === "input" || kind === "stored";
}
