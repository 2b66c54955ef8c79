// Tells the body of a function from the other blocks that a macro opens: a type, a namespace or an initialiser.
import type { FunctionSpan } from "../outline.js";
import { PARENS, SQUARE } from "./head.js";
import { ARROW, ELSE, END, ENDIF, IF, Lexer, SCOPE, WORD } from "./lexer.js";
import {
  AMPERSAND,
  CLOSE_ANGLE,
  CLOSE_BRACE,
  CLOSE_PAREN,
  CLOSE_SQUARE,
  COMMA,
  DOT,
  EQUALS,
  OPEN_BRACE,
  SEMICOLON,
  STAR,
} from "./signs.js";

export interface MacroBlock {
  readonly span: FunctionSpan;
  /** The offset of its opening brace. */
  readonly brace: number;
}

/**
 * What a block holds outside its inner brackets. `control` and `definitions` settle what it is. `actions`, which
 * start as `f(…)` or `a = …` does, and `declarations` may also be members. A `list` has commas and no semicolon.
 */
type Content = "control" | "definitions" | "actions" | "declarations" | "list" | "nothing";

/** A token of a statement. Brackets with all that is in them are one. */
interface Part {
  readonly kind: number;
  readonly text: string;
}

const CONTROL = /^(?:return|if|else|for|while|do|switch|goto|co_return)$/;
const STARTS_DEFINITION = /^(?:template|virtual|friend|public|protected|private)$/;
const AFTER_PARAMETERS = /^(?:const|noexcept|override|final)$/;
const DECLARES_MEMBER = /DECL|FIELD|MEMBER|PROPERTY|^_*[Ss]tatic_assert$/;
const NAMES_SCOPE = /(?:^|_)(?:STRUCT|CLASS|UNION|ENUM|NAMESPACE|NS|INTERFACE|SUITE)(?:_|\d*$)/;
const NAMES_FUNCTION = /(?:FUNC|FUNCTION|FN|METHOD|HANDLER|HOOK|TEST|CASE|INIT)$/;
/** The `;` or `name;` after the closing brace of a type or an initialiser. */
const ENDS_DECLARATION = /\s{0,80}[;,]|[ \t*]{0,80}\w{1,200}[ \t]{0,80}[;,=[]/y;

/** The spans of those that are no functions. `blocks` are in the order of the source. */
export function findNonFunctions(blocks: readonly MacroBlock[], source: string, cpp: boolean): Set<FunctionSpan> {
  const others = new Set<FunctionSpan>();
  let content: Content = "nothing";
  for (let i = blocks.length - 1; i >= 0; i--) {
    const { span, brace } = blocks[i] as MacroBlock;
    const next = blocks[i + 1];
    // No text is read twice: a block is read up to the next one, and heads that share a body share the answer.
    if (next?.span.end !== span.end)
      content = contentOf(source.slice(brace + 1, Math.min(span.end, next?.brace ?? span.end)), cpp);
    ENDS_DECLARATION.lastIndex = span.end;
    if (!isFunction(span.macro ?? "", content, ENDS_DECLARATION.test(source))) others.add(span);
  }
  return others;
}

function isFunction(macro: string, content: Content, endsDeclaration: boolean): boolean {
  if (content === "control") return true;
  if (content === "definitions" || content === "list") return false;
  if (NAMES_SCOPE.test(macro) && !NAMES_FUNCTION.test(macro)) return false;
  return content === "actions" || !endsDeclaration;
}

/** `body` starts after the opening brace. */
function contentOf(body: string, cpp: boolean): Content {
  const lexer = new Lexer(body, cpp);
  let content: Content = "nothing";
  let statement: Part[] = [];
  let braces = 0;
  let brackets = 0;
  for (let kind = lexer.next(); kind !== END; kind = braces > 0 ? lexer.nextInBlock() : lexer.next()) {
    if (kind === IF || kind === ELSE || kind === ENDIF) continue;
    if (kind === OPEN_BRACE) {
      if (braces++ > 0 || brackets > 0) continue;
      if (isSignature(statement)) return "definitions";
      statement = [];
    } else if (kind === CLOSE_BRACE) {
      if (braces-- === 0) break;
    } else if (kind === CLOSE_PAREN || kind === CLOSE_SQUARE) brackets = Math.max(0, brackets - 1);
    else if (brackets > 0) brackets += Number(kind === PARENS || kind === SQUARE);
    else if (kind === SEMICOLON) {
      if (content !== "actions") content = isAction(statement) ? "actions" : "declarations";
      statement = [];
    } else {
      const text = kind === WORD ? lexer.text() : "";
      if (CONTROL.test(text)) return "control";
      if (cpp && statement.length === 0 && STARTS_DEFINITION.test(text)) return "definitions";
      if (kind === COMMA && content === "nothing") content = "list";
      if (kind === PARENS || kind === SQUARE) brackets++;
      statement.push({ kind, text });
    }
  }
  return content;
}

/** Whether a brace after these opens a function or a namespace. `SECTION("a")` and `auto f = [](int)` open neither. */
function isSignature(parts: readonly Part[]): boolean {
  if (parts.some(({ kind }) => kind === EQUALS)) return false;
  if (parts[0]?.text === "namespace") return true;
  const last = parts.findLastIndex(({ text }) => !AFTER_PARAMETERS.test(text));
  if (parts[last]?.kind !== PARENS || parts[last - 1]?.kind !== WORD) return false;
  const type = parts[last - 2]?.kind;
  return type === WORD || type === STAR || type === AMPERSAND || type === CLOSE_ANGLE || type === SCOPE;
}

/** Whether a statement starts with a call or an assignment, where a declaration has a type and a name. */
function isAction(parts: readonly Part[]): boolean {
  const at = parts.findIndex(({ kind }, i) => kind !== (i % 2 === 0 ? WORD : SCOPE));
  const kind = at > 0 ? parts[at]?.kind : undefined;
  if (kind !== PARENS) return kind === EQUALS || kind === DOT || kind === ARROW;
  // `LIST_ENTRY(node) link` and `void (*run)(int)` are members.
  const after = parts[at + 1]?.kind;
  return after !== WORD && after !== STAR && after !== PARENS && !DECLARES_MEMBER.test(parts[at - 1]?.text ?? "");
}
