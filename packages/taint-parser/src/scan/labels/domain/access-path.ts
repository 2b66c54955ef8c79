// An access path leads into memory, as `p`, `*p` and `(*p).size` do. It also stands for what was there when the
// function began, which is how a function is analysed once for all of its callers.
import { memo } from "../../../memo.js";
import { fieldIdentity, REST, type Variable } from "../../parse/syntax.js";
import { isLink } from "../../parse/types.js";
import type { ParameterSource } from "../../rules/rule-data.js";
import type { Step } from "../../trail.js";
import {
  ANY_ELEMENT,
  ANY_STRUCT,
  type FieldStep,
  isCopy,
  isElement,
  isField,
  MANY_COPIES,
  type PathStep,
  type PathSteps,
  POINTEE,
  ROOT,
  spell,
  TEXT,
} from "./path-step.js";

/** Past these, a path is known only by its last field. */
const MOST_POINTERS = 3;
const MOST_STEPS = 16;
const MOST_ACCESS_PATHS = 4000;
/** Keeps the names of copies from growing without end in a loop. */
const LONGEST_TAG = 24;

/** `literal`: data that the program holds. `sealed`: what a cipher gave. */
export type Taint = "untrusted" | "secret" | "literal" | "sealed";

export interface AccessPath {
  readonly id: number;
  /**
   * What it held at the start. `input`: what the caller had there. `stored`: whatever the program ever stores in a
   * global or a field of that name. `outside`: what `taint` says. `local` and `heap`: nothing.
   */
  readonly kind: "input" | "stored" | "outside" | "local" | "heap";
  readonly parent?: AccessPath;
  /** The last step. Most roots have `ROOT`; one that stands for a field anywhere has that field. */
  readonly step: PathStep;
  /** The variable, allocation or pointee that it is a part of. */
  readonly object: AccessPath;
  readonly root: AccessPath;
  readonly variable?: Variable;
  /** The same for access paths that differ only in which copies they are. */
  readonly shape: number;
  readonly pointers: number;
  readonly length: number;
  readonly taint?: Taint;
  /** Where the taint came from. */
  readonly source?: Step;
  /** The rule that makes it, or the object that it is part of, untrusted. */
  readonly entry?: ParameterSource;
  /** It stands for many locations, so what a check shows of one is not known of it. */
  readonly isVague?: boolean;
  children?: Map<PathStep, AccessPath>;
}

type Root = Pick<AccessPath, "kind" | "variable" | "taint" | "source" | "isVague"> & { readonly step?: PathStep };

/** Says whether a new access path under an entry point's parameter is where untrusted data starts. */
export type Classify = (
  parent: AccessPath | undefined,
  step: PathStep,
  root: Root,
) => Pick<AccessPath, "source" | "entry"> | undefined;

/** The function must be analysed coarsely. */
export class TooManyAccessPaths extends Error {}

/** The access paths of one function. */
export class AccessPaths {
  readonly all: AccessPath[] = [];
  /** For each shape, those that are one step longer. */
  private readonly shapes: (Map<PathStep, number> | undefined)[] = [];
  private readonly roots = new Map<string | Variable, AccessPath>();

  /**
   * With `classify`, the function is an entry point: it has no caller to ask. When it `isCoarse`, globals and the
   * fields of structs that are not its own are known only by what is stored in them anywhere.
   */
  constructor(
    readonly steps: PathSteps,
    readonly isCoarse: boolean,
    private readonly classify?: Classify,
  ) {}

  variable(variable: Variable): AccessPath {
    const { storage, isConst } = variable;
    const isStored = this.classify !== undefined || (this.isCoarse && storage === "global");
    const kind = storage === "local" || isConst ? "local" : isStored ? "stored" : "input";
    return this.root(variable, { kind, step: this.firstStepOf(variable), variable });
  }

  /** The further arguments count as a field of no known struct. */
  private firstStepOf({ name }: Variable): PathStep {
    return name === REST ? this.steps.field(fieldIdentity("", REST)) : ROOT;
  }

  root(identity: string | Variable, root: Root): AccessPath {
    return memo(this.roots, identity, () => this.add(undefined, root.step ?? ROOT, root));
  }

  /** All that is reached through that field, wherever its struct is. With none, what lies too deep and in no field. */
  anyField(field: FieldStep | undefined): AccessPath {
    return this.root(`field ${field?.key ?? ""}`, { kind: "stored", step: field });
  }

  /** A struct whose fields hold whatever is stored in such fields. */
  anyStruct(): AccessPath {
    return this.root("any struct", { kind: "stored", step: ANY_STRUCT });
  }

  child(of: AccessPath, step: PathStep): AccessPath {
    const parent = isCopy(step) && isCopy(of.step) ? (of.parent as AccessPath) : of;
    const known = parent.children?.get(step);
    if (known) return known;
    const child = this.create(parent, step);
    parent.children ??= new Map();
    parent.children.set(step, child);
    return child;
  }

  /** The access path that stands for all that differ from this one only in which copies they are. */
  anyCopy(path: AccessPath): AccessPath {
    return path.parent ? this.child(this.anyCopy(path.parent), isCopy(path.step) ? MANY_COPIES : path.step) : path;
  }

  private create(parent: AccessPath, step: PathStep): AccessPath {
    if (this.isCoarse && parent.kind === "stored" && (isCopy(step) || isElement(step)) && parent.step !== POINTEE)
      return parent;
    // A byte of some bytes of a buffer is some byte of that buffer.
    if (isElement(step) && withoutCopy(parent).step === ANY_ELEMENT) {
      const outer = isCopy(parent.step) ? parent.step : undefined;
      const copy = this.steps.copy(`${outer?.tag ?? ""}${spell(step)}`, outer?.isMadeUp);
      return spell(copy).length > LONGEST_TAG ? parent : this.child(parent, copy);
    }
    const isFar =
      (this.isCoarse || parent.root.step === ANY_STRUCT) &&
      (isOpen(parent) || parent.kind === "heap") &&
      isField(step) &&
      step.tag !== "";
    return isFar || isTooFar(parent, step) ? this.beyond(parent, step) : this.add(parent, step, parent.root);
  }

  private beyond(parent: AccessPath, step: PathStep): AccessPath {
    const { taint, source, root } = parent;
    if (taint) return this.root(`beyond ${taint}`, { kind: "outside", step: root.step, taint, source, isVague: true });
    if (isField(step)) return this.anyField(step);
    const field = this.anyField(lastField(parent));
    // The stand-in keeps one pointer and the last step, and no more.
    const pointee = field.children?.get(POINTEE) ?? this.child(field, POINTEE);
    return step === POINTEE || isCopy(step) ? pointee : this.child(pointee, step);
  }

  private shapeOf({ shape }: AccessPath, step: PathStep): number {
    const longer = this.shapes[shape] ?? new Map<PathStep, number>();
    this.shapes[shape] = longer;
    return memo(longer, step, () => this.shapes.push(undefined) - 1);
  }

  private add(parent: AccessPath | undefined, step: PathStep, root: Root): AccessPath {
    const start = parent?.taint ? undefined : this.classify?.(parent, step, root);
    const isObject = !parent || step === POINTEE;
    if (!this.isCoarse && this.all.length === MOST_ACCESS_PATHS) throw new TooManyAccessPaths();
    const path = {
      id: this.all.length,
      kind: start ? "outside" : (parent ?? root).kind,
      parent,
      step,
      variable: root.variable,
      shape: parent ? this.shapeOf(parent, isCopy(step) ? MANY_COPIES : step) : this.shapes.push(undefined) - 1,
      pointers: (parent?.pointers ?? 0) + Number(step === POINTEE),
      length: (parent?.length ?? 0) + 1,
      taint: start ? "untrusted" : (parent ?? root).taint,
      source: (start ?? parent ?? root).source,
      entry: start?.entry ?? (step === POINTEE ? undefined : parent?.entry),
      isVague: (parent ?? root).isVague || step === MANY_COPIES,
      children: undefined,
    } as { -readonly [Key in keyof AccessPath]: AccessPath[Key] };
    path.object = isObject ? path : parent.object;
    path.root = parent?.root ?? path;
    this.all.push(path);
    return path;
  }
}

/** A field that comes again is a list or a tree, whose paths have no end. */
function isTooFar(parent: AccessPath, step: PathStep): boolean {
  if (parent.length >= MOST_STEPS || (step === POINTEE && parent.pointers >= MOST_POINTERS)) return true;
  for (let path: AccessPath | undefined = parent; path && isField(step); path = path.parent)
    if (path.step === step && path.parent) return true;
  return false;
}

/** Whether it is a pointer to a struct. */
export function holdsLink(path: AccessPath): boolean {
  const { step, parent, variable } = withoutCopy(path);
  return variable && !parent ? isLink(variable.type) : isField(step) && step.isLink;
}

function lastField({ step, parent }: AccessPath): FieldStep | undefined {
  return isField(step) ? step : parent && lastField(parent);
}

/** The steps from its object down to it. */
export function stepsInObject(path: AccessPath): PathStep[] {
  const steps: PathStep[] = [];
  for (let at = path; at !== path.object; at = at.parent as AccessPath) steps.push(at.step);
  return steps.reverse();
}

export function withoutCopy(path: AccessPath): AccessPath {
  return isCopy(path.step) ? (path.parent as AccessPath) : path;
}

export function isText(path: AccessPath): boolean {
  return withoutCopy(path).step === TEXT;
}

export function isAnyField({ kind, parent, variable }: AccessPath): boolean {
  return kind === "stored" && !parent && !variable;
}

export function isShared({ object }: AccessPath): boolean {
  return object.entry?.holds === "shared";
}

/** Whether what it first held may turn out to be untrusted or secret. */
export function isOpen({ kind }: AccessPath): boolean {
  return kind === "input" || kind === "stored";
}
