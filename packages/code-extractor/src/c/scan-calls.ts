import type { CallSpan } from "../outline.js";
import { BEFORE_EXPRESSION, isCallable, TYPES } from "./keywords.js";
import { ARROW, ELSE, END, ENDIF, IF, Lexer, SCOPE, WORD } from "./lexer.js";
import type { Scan } from "./scan-functions.js";
import { CLOSE_BRACE, CLOSE_PAREN, DOT, EQUALS, OPEN_BRACE, OPEN_PAREN, SEMICOLON, STAR } from "./signs.js";

const TEMPLATE_ARGUMENTS = /<(?:[\w\s:,*<>]|&(?!&\s*\w)){0,200}>(?=\s*\()/y;
/** CUDA's `<<<blocks, threads>>>` between a kernel's name and its arguments. */
const KERNEL_LAUNCH = /(?:<[\w\s:,*]{0,200}>)?\s{0,80}<<<[^;]{0,200}?>>>(?=\s*\()/y;

/** Each name followed by a bracket, in a body or an initialiser, that is not being declared. */
export function scanCalls(source: string, bodies: Scan["bodies"], cpp: boolean): CallSpan[] {
  const lexer = new Lexer(source, cpp);
  const launchesKernels = cpp && source.includes("<<<");
  const calls: CallSpan[] = [];
  /** For each open bracket, its call if it has one. */
  const open: (CallSpan | undefined)[] = [];
  const depthsAtIf: number[] = [];
  let body = 0;
  let previous = END;
  let previousEnd = 0;
  /** The name just read, and what stood before it. */
  let name = "";
  let start = 0;
  let member = false;
  let declared = false;
  /** Whether the statement so far is a type and stars, as in `char *`. */
  let inType = false;
  let statementStart = true;
  let initialising = false;

  function closeTo(depth: number, end: number): void {
    while (open.length > depth) {
      const call = open.pop();
      if (call) call.end = end;
    }
  }

  for (let kind = lexer.next(); kind !== END; kind = lexer.next()) {
    if (kind === IF) depthsAtIf.push(open.length);
    else if (kind === ELSE) closeTo(depthsAtIf.at(-1) ?? open.length, previousEnd);
    else if (kind === ENDIF) depthsAtIf.pop();
    if (kind >= IF && kind <= ENDIF) continue;
    for (let range = bodies[body]; range && range.end <= lexer.start; range = bodies[++body]) closeTo(0, previousEnd);

    if (kind === WORD) {
      const word = lexer.text();
      if (previous === SCOPE && name.length < 200) name += word;
      else {
        const afterType =
          previous === WORD && !BEFORE_EXPRESSION.has(name) && !source.slice(previousEnd, lexer.start).includes("\n");
        declared = afterType || (inType && previous === STAR);
        member = previous === DOT || previous === ARROW;
        name = word;
        start = lexer.start;
      }
      inType ||= statementStart && TYPES.has(word);
      TEMPLATE_ARGUMENTS.lastIndex = lexer.end;
      if (cpp && source[lexer.end] === "<" && TEMPLATE_ARGUMENTS.test(source)) lexer.end = TEMPLATE_ARGUMENTS.lastIndex;
      KERNEL_LAUNCH.lastIndex = lexer.end;
      if (launchesKernels && KERNEL_LAUNCH.test(source)) lexer.end = KERNEL_LAUNCH.lastIndex;
    } else if (kind === SCOPE) {
      const qualifies = previous === WORD && !BEFORE_EXPRESSION.has(name);
      if (!qualifies) [start, member, declared] = [lexer.end, false, false];
      name = qualifies ? `${name}::` : "";
    } else {
      if (kind === OPEN_PAREN) {
        const inCode = initialising || lexer.start > (bodies[body]?.start ?? source.length);
        const call =
          inCode && previous === WORD && !declared && isCallable(name, cpp)
            ? { name, start, end: 0, member }
            : undefined;
        if (call) calls.push(call);
        open.push(call);
      } else if (kind === CLOSE_PAREN) closeTo(Math.max(0, open.length - 1), lexer.end);
      else if (kind === EQUALS)
        initialising ||=
          open.length === 0 &&
          lexer.start < (bodies[body]?.start ?? source.length) &&
          name !== "operator" &&
          !inTemplateList(source, lexer.start);
      inType &&= kind === STAR;
    }
    statementStart = kind === SEMICOLON || kind === OPEN_BRACE || kind === CLOSE_BRACE;
    initialising &&= !statementStart;
    previous = kind;
    previousEnd = lexer.end;
  }
  closeTo(0, previousEnd);
  return calls;
}

/** The `=` of `template <class T = int>` starts no initialiser. */
function inTemplateList(source: string, at: number): boolean {
  return /template\s*<[^;{}]*$/.test(source.slice(Math.max(0, at - 200), at));
}
