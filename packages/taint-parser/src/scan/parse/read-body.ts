// One function, from its tokens to a `Body`. It tries the tokens as they are, and then with more and more guesses.
import { baseName } from "../../program/names.js";
import type { Definition } from "../../program/outline.js";
import { parseFailure } from "./blame.js";
import { buildsOf, firstBuild, withOpeners } from "./builds.js";
import { anyBranch } from "./forms.js";
import { firstError, type Parse, type Parsed } from "./grammar.js";
import type { Macros } from "./macros.js";
import { readParameters } from "./read-declaration.js";
import { namedType } from "./read-type.js";
import type { Scope } from "./scope.js";
import type { Body, Statement, Variable } from "./syntax.js";
import { guessMacros, type Tidied, tidy, withoutDecorations } from "./tidy.js";
import { conditionalRole, isName, isShouted, pairBrackets, type Token } from "./tokens.js";
import { UNKNOWN } from "./types.js";
import { Unreadable } from "./unreadable.js";

/** Linux's `SYSCALL_DEFINE2(name, int, a, char *, b)`. */
const PAIRED_PARAMETERS = /SYSCALL_DEFINE\d$/;
/** Stands for all of a head but its parameters. */
const PLAIN_HEAD = ["void", "f"];
const TYPE_LIKE = /_t$|^u_?(?:int|char|long|short)$/;

export interface BodyReader {
  readonly parse: Parse;
  readonly macros: Macros;
  /** A new scope in the function's file. */
  scopeFor(result?: Variable): Scope;
}

export interface ReadBody {
  readonly body: Body;
  readonly guessed: readonly Token[];
  /** Why some build of it was left out. */
  readonly lost?: Unreadable;
}

/** Throws `Unreadable`. */
export function readBody(definition: Definition, written: Token[], reader: BodyReader): ReadBody {
  const { name, source, startLine: line } = definition;
  const fileScope = reader.scopeFor();
  const isType = (word: string): boolean => TYPE_LIKE.test(word) || namedType(word, fileScope) !== undefined;
  const prepare = (tokens: Token[]): Tidied => {
    const { parameters, block } = partsOf(withoutDecorations(reader.macros.expand(tokens, source.file)), name, line);
    const tidied = tidy(block, isType);
    const plain = (text: string): Token => ({ text, line, start: 0 });
    return { ...tidied, tokens: [...PLAIN_HEAD.map(plain), ...parameters, ...tidied.tokens] };
  };
  const declared = fileScope.find(name);
  const type = declared?.is === "function" && declared.type.kind === "function" ? declared.type.returns : UNKNOWN;
  const result: Variable = { name: "return", type, typeName: "", storage: "local", isConst: false };

  function wellFormed(parsed: Parsed | undefined, tokens: readonly Token[]): Parsed {
    if (parsed && !parsed.root.hasError) return parsed;
    throw parsed
      ? parseFailure(parsed.lineOf(firstError(parsed.root)), tokens.slice(PLAIN_HEAD.length), fileScope)
      : new Unreadable("it has too many syntax errors", line);
  }

  function read(builds: readonly Token[][]): ReadBody {
    const scope = reader.scopeFor(result);
    const parameters: Variable[] = [];
    const guessed: Token[] = [];
    let lost: Unreadable | undefined;
    const readBuild = (build: Token[]): Statement[] => {
      scope.build++;
      const attempt = (tidied: Tidied): Statement[] => {
        const statements = reader.parse(tidied.tokens, (parsed) =>
          readParsed(wellFormed(parsed, tidied.tokens), parameters, scope, line),
        );
        guessed.push(...tidied.guessed);
        return statements;
      };
      const tidied = prepare(build);
      return orElse(
        () => attempt(tidied),
        () => attempt(guessMacros(tidied)),
      );
    };
    const bodies = builds.flatMap((build) => {
      try {
        return [readBuild(build)];
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        lost ??= error;
        return [];
      }
    });
    if (lost && bodies.length === 0) throw lost;
    const branches = bodies.slice(0, -1).map((body) => ({ condition: anyBranch(line), body }));
    const statements: Statement[] = [{ kind: "if", branches, otherwise: bodies.at(-1) ?? [] }];
    const { calls, assignments } = scope;
    return {
      body: {
        name,
        source,
        line,
        isExternal: definition.linkage !== "internal",
        parameters,
        result,
        statements,
        calls,
        assignments,
      },
      guessed,
      lost,
    };
  }

  const tokens = withOpeners(written);
  if (!tokens.some(conditionalRole)) return read([tokens]);
  return orElse(
    () => read([tokens]),
    () => {
      const { builds, isWhole } = buildsOf(tokens);
      const result = read(builds);
      return isWhole
        ? result
        : { ...result, lost: new Unreadable("its #if branches cut through statements in too many ways", line) };
    },
  );
}

/** The head as a declaration, for the function's type. */
export function headOf(written: Token[]): Token[] {
  const brace = written.findIndex(({ text }) => text === "{");
  const token = written[brace];
  return token ? [...firstBuild(withOpeners(written.slice(0, brace))), { ...token, text: ";" }] : [];
}

function orElse<T>(first: () => T, second: () => T): T {
  try {
    return first();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return second();
  }
}

/** The builds of one body share its `parameters`. */
function readParsed(parsed: Parsed, parameters: Variable[], scope: Scope, line: number): Statement[] {
  const { root } = parsed;
  const definition = root.firstNamedChild;
  if (root.namedChildCount !== 1 || definition?.type !== "function_definition")
    throw new Unreadable("with its macros expanded, it is not one function", line);
  scope.use(parsed);
  return scope.inBlock(() => {
    for (const [index, parameter] of readParameters(definition, scope).entries()) {
      parameters[index] ??= parameter;
      scope.declare(parameter.name, { is: "variable", variable: parameters[index] });
    }
    return scope.collect(() => scope.statement(definition.childForFieldName("body")));
  });
}

/** The rest of a head says nothing that the analysis needs, and is where unknown macros gather. */
function partsOf(tokens: Token[], name: string, line: number): { parameters: Token[]; block: Token[] } {
  const brace = tokens.findIndex(({ text }) => text === "{");
  if (brace < 0) throw new Unreadable("its body was not found", line);
  const head = tokens.slice(0, brace);
  if (head.some(conditionalRole)) throw new Unreadable("its signature has an #if", line, "Choose the branch with -D");
  const partners = pairBrackets(head);
  const named = head.findIndex(({ text }, at) => text === baseName(name) && head[at + 1]?.text === "(");
  const open = named >= 0 ? named + 1 : (partners[head.findLastIndex(({ text }) => text === ")")] ?? -1);
  const close = partners[open] ?? -1;
  if (close < 0) throw new Unreadable("its parameters were not found", line);
  const list = head.slice(open, close + 1);
  const before = head[open - 1];
  const isMacro = named < 0 && isName(before) && isShouted(before.text);
  const oldStyle = head.at(-1)?.text === ";" ? head.slice(close + 1) : [];
  return {
    parameters: isMacro ? macroParameters(before.text, list) : [...list, ...oldStyle],
    block: tokens.slice(brace),
  };
}

/** What an unknown macro's arguments say of the function that it defines. */
function macroParameters(macro: string, list: Token[]): Token[] {
  let commas = 0;
  const inner = list.slice(1, -1).filter(({ text }) => (text === "," ? ++commas > 1 && commas % 2 === 1 : commas > 0));
  return [...list.slice(0, 1), ...(PAIRED_PARAMETERS.test(macro) ? inner : []), ...list.slice(-1)];
}
