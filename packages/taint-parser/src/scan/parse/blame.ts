// Why a body did not parse. In code that compiles, that is mostly a macro whose header is not there.
import type { Scope } from "./scope.js";
import { isName, isShouted, type Token } from "./tokens.js";
import { Unreadable } from "./unreadable.js";

const MOST_NAMED = 3;
const ONLY_IN_CPP = /(?:^| )(?:: :|\w+_cast <|new \w|delete [\w[]|template <|try \{)/;
const KEYWORD =
  /^(?:auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|inline|int|long|register|restrict|return|short|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|while|NULL)$/;

/** The unknown names on a line that stand where a macro would: before a bracket or a word, or else in capitals. */
function suspectsOn(line: number, tokens: readonly Token[], scope: Scope): string[] {
  const unknown = [...tokens.entries()].filter(
    ([at, token]) =>
      token.line === line &&
      isName(token) &&
      !KEYWORD.test(token.text) &&
      !scope.find(token.text) &&
      !/^(?:\.|->|struct|union|enum)$/.test(tokens[at - 1]?.text ?? ""),
  );
  const isCalled = (at: number): boolean => tokens[at + 1]?.text === "(";
  const isBesideWord = (at: number): boolean =>
    [tokens[at - 1], tokens[at + 1]].some((each) => /^[\w"]/.test(each?.text ?? ""));
  const isMacroLike = ({ text }: Token): boolean => isShouted(text) || text.startsWith("__");
  const likeliest = [
    unknown.filter(([at, token]) => isMacroLike(token) && (isCalled(at) || isBesideWord(at))),
    unknown.filter(([at]) => isCalled(at)),
    unknown.filter(([, token]) => isMacroLike(token)),
  ].find((some) => some.length > 0);
  return [...new Set(likeliest?.map(([, { text }]) => text))].slice(0, MOST_NAMED);
}

/** `line` is where the parser stopped. `tokens` are the body's, with the known macros expanded. */
export function parseFailure(line: number, tokens: readonly Token[], scope: Scope): Unreadable {
  if (ONLY_IN_CPP.test(tokens.map(({ text }) => (text.startsWith('"') ? '""' : text)).join(" ")))
    return new Unreadable("it is C++, and the scan reads only C", line, "Leave the file out with --exclude");
  // The parser may notice only at the next statement.
  const lineBefore = tokens.findLast((token) => token.line < line)?.line ?? line;
  const suspects = [line, lineBefore].map((each) => suspectsOn(each, tokens, scope)).find((names) => names.length > 0);
  if (!suspects) return new Unreadable("the C grammar cannot read this line", line);
  return new Unreadable(
    `the C grammar cannot read this line, and ${suspects.join(" or ")} may be a macro that these files do not define`,
    line,
    "Add its header with -I, or define it with -D",
  );
}
