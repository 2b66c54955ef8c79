// Calls that are not written as a name and its brackets. A wrong guess here, such as a cast, names no function.
import type { Call } from "@kit/code-extractor";
import { baseName } from "./names.js";
import type { Definition } from "./outline.js";

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^"\\\n]){0,2000}"|'(?:\\.|[^'\\\n]){1,8}'/g;
const NAME = /\b[A-Za-z_]\w*(?:::\w+)*/g;
/** After the name in `(f)(x)`, and in `f<sizeof(T)>(x)`. */
const ENDS_BRACKETED_NAME = /\s*\)\s*\(/y;
const TEMPLATE_ARGUMENTS = /\s*<[^;{}]{0,200}>\s*\(/y;
const ENDS_ARGUMENT = /\s*[,)]/y;
/** Enough of the text before a name to hold `(`, `.` or `->`. */
const REACH = 10;

/** Gives a definition's hidden calls: those above, uses of bare macros, and names handed to a macro that calls them. */
export function createHiddenCallFinder(definitions: readonly Definition[]): (definition: Definition) => Call[] {
  const bareMacros = new Set(definitions.filter(({ isBare }) => isBare).map(({ name }) => name));
  const callingMacros = new Set(definitions.filter(({ callsArgument }) => callsArgument).map(({ name }) => name));

  return (definition) => {
    const { source, name: caller, calls } = definition;
    const start = source.lines.lineStart(definition.startLine) + definition.startColumn - 1;
    const text = source.text.slice(start, source.lines.lineEnd(definition.endLine));
    const code = text.replace(COMMENT_OR_LITERAL, (blank) => " ".repeat(blank.length));
    const known = new Set(calls.map(({ callee, line }) => `${line} ${baseName(callee)}`));
    const argumentLines = new Set(
      calls
        .filter(({ callee }) => callingMacros.has(callee))
        .flatMap(({ line, endLine }) => Array.from({ length: endLine - line + 1 }, (_, i) => line + i)),
    );
    const hidden: Call[] = [];
    // The `strlen` of `PHP_FUNCTION(strlen)` is no use of a macro of that name.
    const bodyStart = definition.macro ? code.indexOf("{") : 0;
    for (const { 0: callee, index } of code.matchAll(NAME)) {
      if (index < bodyStart) continue;
      const isFollowedBy = (pattern: RegExp): boolean => {
        pattern.lastIndex = index + callee.length;
        return pattern.test(code);
      };
      const before = (): string => code.slice(Math.max(0, index - REACH), index).trimEnd();
      const lineOf = (): number => source.lines.positionAt(start + index).line;
      const isCall =
        bareMacros.has(callee) ||
        (isFollowedBy(ENDS_BRACKETED_NAME) && /\((?:::)?$/.test(before())) ||
        (source.language === "cpp" && isFollowedBy(TEMPLATE_ARGUMENTS)) ||
        (argumentLines.size > 0 && isFollowedBy(ENDS_ARGUMENT) && argumentLines.has(lineOf()));
      if (!isCall || callee === caller || known.has(`${lineOf()} ${baseName(callee)}`)) continue;
      hidden.push({
        callee,
        line: lineOf(),
        endLine: lineOf(),
        caller,
        ...(/(?:\.|->)$/.test(before()) && { member: true }),
      });
    }
    return hidden;
  };
}
