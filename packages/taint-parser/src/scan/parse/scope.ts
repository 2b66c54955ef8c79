// What the names in a declaration or a body mean.
import { memo } from "../../memo.js";
import type { Parsed, SyntaxNode } from "./grammar.js";
import { Names } from "./names.js";
import type { Assignment, Call, Expression, Statement, Variable } from "./syntax.js";
import { type CType, type Struct, UNKNOWN } from "./types.js";
import { Unreadable } from "./unreadable.js";

/** Statements and expressions may lie this deep within each other. A chain of `else if` counts as one. */
const MOST_NESTING = 400;

export type Meaning =
  | { readonly is: "variable"; readonly variable: Variable }
  | { readonly is: "constant"; readonly value: number | undefined }
  | { readonly is: "type"; readonly type: CType }
  | { readonly is: "function"; readonly type: CType };

/** What the files declare outside their functions. */
export class Declared {
  readonly names = new Names<Meaning>();
  readonly structs = new Names<Struct>();
  /** Those with an initial value, and the file of each. */
  readonly initialised = new Map<Variable, string>();
  /** The constants that give an array its length, and that no file defines. */
  readonly unknownLengths: { readonly name: string; readonly file: string; readonly line: number }[] = [];
  private readonly undeclared = new Map<string, Variable>();

  constructor(readonly isFunction: (name: string) => boolean) {}

  /** A name that no file declares is taken for a global from a header that is not there. */
  outsideVariable(name: string): Variable {
    return memo(
      this.undeclared,
      name,
      (): Variable => ({ name, type: UNKNOWN, typeName: "", storage: "global", isConst: false }),
    );
  }
}

/** Expressions, types and statements hold each other, so each of their readers finds the others here. */
export interface Readers {
  expression(node: SyntaxNode | null, scope: Scope): Expression;
  statement(node: SyntaxNode | null, scope: Scope): void;
}

export class Scope {
  readonly calls: Call[] = [];
  readonly assignments: Assignment[] = [];
  /** Where statements go now. */
  statements: Statement[] = [];
  /** Keeps apart the labels of the builds of one body. */
  build = 0;
  /** The structs that are declared now have no padding. */
  isPacked = false;
  private parsed: Parsed | undefined;
  private depth = 0;
  private readonly locals = new Map<string, Meaning>();
  /** What each local declaration hid, to be put back when its block ends. */
  private readonly hidden: [string, Meaning | undefined][] = [];
  private readonly versions = new Map<Variable, number>();
  private readonly spellings = new Map<string, number>();

  /** With no `result`, it is the scope of a file. `isShared`: other files include that file. */
  constructor(
    readonly declared: Declared,
    readonly file: string,
    readonly isShared: boolean,
    private readonly readers: Readers,
    readonly result?: Variable,
  ) {}

  use(parsed: Parsed): void {
    this.parsed = parsed;
  }

  lineOf(node: SyntaxNode | null): number {
    return node && this.parsed ? this.parsed.lineOf(node) : 1;
  }

  expression(node: SyntaxNode | null): Expression {
    return this.nested(node, () => this.readers.expression(node, this));
  }

  statement(node: SyntaxNode | null): void {
    this.nested(node, () => this.readers.statement(node, this));
  }

  nested<T>(node: SyntaxNode | null, read: () => T): T {
    if (++this.depth > MOST_NESTING) throw new Unreadable(`it nests over ${MOST_NESTING} deep`, this.lineOf(node));
    const value = read();
    this.depth--;
    return value;
  }

  /** The statements that `read` adds. */
  collect(read: () => void): Statement[] {
    const outer = this.statements;
    const inner: Statement[] = [];
    this.statements = inner;
    read();
    this.statements = outer;
    return inner;
  }

  inBlock<T>(read: () => T): T {
    const mark = this.hidden.length;
    const value = read();
    for (const [name, meaning] of this.hidden.splice(mark).reverse()) {
      if (meaning) this.locals.set(name, meaning);
      else this.locals.delete(name);
    }
    return value;
  }

  find(name: string): Meaning | undefined {
    return this.locals.get(name) ?? this.declared.names.find(name, this.file);
  }

  declare(name: string, meaning: Meaning, isExternal = false): void {
    if (this.result) {
      this.hidden.push([name, this.locals.get(name)]);
      this.locals.set(name, meaning);
    } else this.declared.names.add(name, this.file, meaning, this.isShared || isExternal);
  }

  versionOf(variable: Variable): number {
    return this.versions.get(variable) ?? 0;
  }

  noteAssigned(variable: Variable): void {
    this.versions.set(variable, this.versionOf(variable) + 1);
  }

  /** One number for one text. With no text, a new number. */
  numberOf(text = `#${this.spellings.size}`): number {
    return memo(this.spellings, text, () => this.spellings.size + 1);
  }
}
