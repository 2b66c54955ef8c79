// The small form of C that every later stage reads. Names are resolved, types are known where the source shows
// them, and `p->f`, `*p` and `x += 1` are written as `p[0].f`, `p[0]` and `x = x + 1`.
import type { SourceFile } from "../../program/sources.js";
import type { CType } from "./types.js";

export interface Variable {
  readonly name: string;
  readonly type: CType;
  /** The type as written, without stars, qualifiers or `struct`. */
  readonly typeName: string;
  /** A `static` inside a function is a global too. */
  readonly storage: "local" | "parameter" | "global";
  readonly isConst: boolean;
  /** Of a parameter such as `const char *p`. */
  readonly pointsToConst?: boolean;
  /** Of a global. */
  initial?: Expression;
  /** A `static` one of that name in another branch of an `#if`. */
  readonly twin?: Variable;
}

interface Typed {
  readonly type: CType;
  readonly line: number;
}

/** With no `value`, it is a constant that the source does not define, or a size that is not known. */
export interface Constant extends Typed {
  readonly kind: "constant";
  readonly value?: number;
  readonly name?: string;
  /** It picks a branch of an `#if`, or one of the functions that a pointer may hold. */
  readonly isBranch?: boolean;
}

export interface VariableUse extends Typed {
  readonly kind: "variable";
  readonly variable: Variable;
  /** How many assignments to it stand before this use. */
  readonly version: number;
}

/** What tells one field of a struct or a union from all others. */
export interface FieldIdentity {
  /** The same for two fields just when all the rest is. */
  readonly key: string;
  /** That of its struct. Empty when the struct is not known. */
  readonly tag: string;
  readonly name: string;
  /** It is a pointer to a struct or a function. */
  readonly isLink: boolean;
  readonly isInUnion: boolean;
}

export interface Field extends Typed, FieldIdentity {
  readonly kind: "field";
  readonly of: Expression;
  readonly offset: number;
}

export interface Element extends Typed {
  readonly kind: "element";
  readonly pointer: Expression;
  readonly index: Expression;
  /** The same for two accesses that are written alike, with no assignment to their variables between them. */
  readonly spelling: number;
}

export interface Binary extends Typed {
  readonly kind: "binary";
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Assignment extends Typed {
  readonly kind: "assign";
  readonly target: Expression;
  /** With an `operator`, the right operand of it. */
  readonly value: Expression;
  readonly operator?: string;
  /** As `x++` does. */
  readonly givesOld?: boolean;
  readonly initialises?: boolean;
}

export interface Call extends Typed {
  readonly kind: "call";
  readonly callee: Expression;
  readonly args: readonly Expression[];
  /** Counts from 1 within a body. */
  readonly id: number;
}

export interface List extends Typed {
  readonly kind: "list";
  /** Without the items that are constants. `key` is that of `field`, or `[]` for an element. */
  readonly items: readonly { readonly key: string; readonly field?: FieldIdentity; readonly value: Expression }[];
  /** The first of all its items, each at its offset. `isWhole`: there are no others. */
  readonly placed: readonly { readonly offset: number; readonly type: CType; readonly value: Expression }[];
  readonly isWhole: boolean;
  /** Set where all items are known numbers. */
  readonly range?: { readonly low: number; readonly high: number };
  readonly length: number;
  readonly nonZeroConstants: number;
}

export type Expression =
  | Constant
  | VariableUse
  | Field
  | Element
  | Binary
  | Assignment
  | Call
  | List
  | (Typed & { readonly kind: "string"; readonly text: string })
  | (Typed & { readonly kind: "function"; readonly name: string })
  /** `screened` stands after a loop that has looked at each character of that string for dangerous ones. */
  | (Typed & {
      readonly kind: "screened" | "address" | "cast" | "not" | "negate" | "complement";
      readonly of: Expression;
    })
  | (Typed & {
      readonly kind: "choice";
      readonly condition: Expression;
      readonly yes: Expression;
      readonly no: Expression;
    });

export interface Loop {
  readonly kind: "loop";
  readonly line: number;
  readonly condition: Expression;
  readonly testsFirst: boolean;
  readonly body: readonly Statement[];
  readonly step?: Expression;
}

export type Statement =
  | Loop
  | { readonly kind: "do"; readonly expression: Expression }
  | {
      readonly kind: "if";
      /** A chain of `else if` is one statement. */
      readonly branches: readonly { readonly condition: Expression; readonly body: readonly Statement[] }[];
      readonly otherwise: readonly Statement[];
    }
  | { readonly kind: "switch"; readonly subject: Expression; readonly body: readonly Statement[] }
  /** With no `value`, it is `default`. */
  | { readonly kind: "case"; readonly value?: Expression }
  | { readonly kind: "label" | "goto"; readonly label: string }
  | { readonly kind: "break" | "continue" | "return" };

export interface Body {
  readonly name: string;
  readonly source: SourceFile;
  readonly line: number;
  /** Other files may call it. */
  readonly isExternal?: boolean;
  readonly parameters: readonly Variable[];
  /** `return x` assigns to it. */
  readonly result: Variable;
  readonly statements: readonly Statement[];
  /** All of its calls and assignments, in no order. */
  readonly calls: readonly Call[];
  readonly assignments: readonly Assignment[];
}

/** The name of a parameter that stands for all further arguments. */
export const REST = "...";

export const COMPARISONS: ReadonlySet<string> = new Set(["<", "<=", ">", ">=", "==", "!="]);

export function fieldIdentity(tag: string, name: string, { isLink = false, isInUnion = false } = {}): FieldIdentity {
  return { key: `${isLink ? "^" : ""}${tag}${isInUnion ? "|" : ""}.${name}`, tag, name, isLink, isInUnion };
}

export function withoutCasts(expression: Expression): Expression {
  let inner = expression;
  while (inner.kind === "cast") inner = inner.of;
  return inner;
}

export function constantOf(expression: Expression): number | undefined {
  return expression.kind === "constant" ? expression.value : undefined;
}

/** `name` of `name`, `a->name`, `name[i]` and `&name`. */
export function nameOf(expression: Expression): string | undefined {
  const inner = withoutCasts(expression);
  if (inner.kind === "variable") return inner.variable.name;
  if (inner.kind === "field" || inner.kind === "function") return inner.name;
  if (inner.kind === "element") return nameOf(inner.pointer);
  if (inner.kind === "address") return nameOf(inner.of);
  return inner.kind === "binary" ? nameOf(inner.left) : undefined;
}

function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "element":
      return [expression.pointer, expression.index];
    case "binary":
      return [expression.left, expression.right];
    case "assign":
      return [expression.target, expression.value];
    case "call":
      return [expression.callee, ...expression.args];
    case "list":
      return expression.items.map(({ value }) => value);
    case "choice":
      return [expression.condition, expression.yes, expression.no];
    default:
      return "of" in expression ? [expression.of] : [];
  }
}

/** It and all expressions within it. */
export function forEachIn(expression: Expression, visit: (each: Expression) => void): void {
  visit(expression);
  for (const operand of operandsOf(expression)) forEachIn(operand, visit);
}
