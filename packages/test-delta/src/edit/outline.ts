// Which function, class or constant each line of a file belongs to. Indentation tells, so broken code has an outline too.
import { type Language, languageOf, namesIn } from "./code-lines.js";

export interface Definition {
  readonly file: string;
  /** Empty for a JavaScript test, and for the statements of a file that are in no definition. */
  readonly name: string;
  readonly line: number;
  readonly parent: Definition | undefined;
  /** The names that its own lines mention. */
  readonly uses: Set<string>;
}

export interface Outline {
  readonly file: string;
  /** Without comments. */
  readonly lines: readonly string[];
  /** The first stands for the file itself. */
  readonly definitions: readonly [Definition, ...Definition[]];
  /** By line, from 0. */
  readonly owners: readonly Definition[];
}

/** `anywhere` starts a definition at any depth, and `outermost` only outside of all others. */
const STARTS: Readonly<Record<Language, { anywhere: RegExp; outermost: RegExp }>> = {
  javascript: {
    anywhere: new RegExp(
      [
        /^(?:it|test)\b(?=[.(])()/,
        /^(?:(?:export|default|async|abstract|declare) )*(?:function\*? ?|class )([\w$]+)/,
        /^(?:(?:export|const|let|var|static|public|private|readonly) )*(?:[\w$]+\.)*#?([\w$]+) ?[=:] ?(?:async )?(?:function\b|\([^()]*\)(?::[^=]+)? =>|[\w$]+ =>)/,
        /^(?:(?:static|async|public|private|protected|override|get|set) )*[*#]?(?!(?:if|for|while|switch|catch|function)\b)([\w$]+)(?:<[^(]*>)?\((?:[^()'"]*\)(?::[^=]+)? ?\{$)/,
      ]
        .map(({ source }) => source)
        .join("|"),
    ),
    outermost:
      /^(?:(?:export|declare) )*(?:const|let|var|enum|interface|type) ([\w$]+)|^(?:[\w$]+\.)+(?!exports)([\w$]+) =/,
  },
  python: { anywhere: /^(?:async )?(?:def|class) (\w+)/, outermost: /^(\w+)(?:: [^=]+)? = / },
  go: {
    anywhere: /^func (?:\([^)]*\) )?(\w+) ?[([]/,
    outermost: /^(?:(?:var|const|type) (\w+)|(?!(?:var|const|type|import|package)\b)(\w+))/,
  },
  rust: {
    anywhere: /^(?:(?:pub(?:\(\w+\))?|async|const|unsafe) )*fn (\w+)/,
    outermost: /^(?:pub(?:\(\w+\))? )?(?:const|static|struct|enum|macro_rules!) (\w+)/,
  },
};
/** Such a line goes on with the block that is as deep as itself. */
const CONTINUES = /^[)\]}>{]/;
const LONGEST_START = 200;

export function outlineOf(file: string, lines: readonly string[]): Outline {
  const language = languageOf(file);
  const top: Definition = { file, name: "", line: 1, parent: undefined, uses: new Set() };
  const definitions: [Definition, ...Definition[]] = [top];
  const open: { indent: number; definition: Definition }[] = [];
  const owners: Definition[] = [];
  /** The first line of the decorators that wait for their definition. */
  let decorated: number | undefined;

  for (const [i, line] of lines.entries()) {
    const code = line.trim().slice(0, LONGEST_START);
    const indent = line.length - line.trimStart().length;
    const closesFrom = CONTINUES.test(code) ? indent + 1 : indent;
    while (code && (open.at(-1)?.indent ?? -1) >= closesFrom) open.pop();
    let owner = open.at(-1)?.definition ?? top;
    const name = language && nameStartedBy(code, language, owner === top);
    if (name !== undefined) {
      owner = { file, name, line: i + 1, parent: owner === top ? undefined : owner, uses: new Set() };
      definitions.push(owner);
      open.push({ indent, definition: owner });
      owners.fill(owner, decorated ?? i);
      decorated = undefined;
    } else if (language === "python" && code.startsWith("@")) decorated ??= i;
    owners.push(owner);
  }
  for (const [i, line] of lines.entries()) for (const name of namesIn(line)) owners[i]?.uses.add(name);
  return { file, lines, definitions, owners };
}

function nameStartedBy(code: string, language: Language, isOutermost: boolean): string | undefined {
  const { anywhere, outermost } = STARTS[language];
  const found = anywhere.exec(code) ?? (isOutermost ? outermost.exec(code) : null);
  return found?.slice(1).find((name) => name !== undefined);
}
