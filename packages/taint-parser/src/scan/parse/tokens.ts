// The tokens of a C file, with each directive folded into one.
// code-extractor's lexer is not shared: it keeps offsets and expands nothing, where this needs tokens that macros rewrite.

export interface Token {
  /** `#` for a directive. */
  readonly text: string;
  readonly line: number;
  /** Its offset in the file. */
  readonly start: number;
  /** The rest of a directive's line. */
  readonly directive?: Token[];
}

const SKIPPED = String.raw`\\[ \t]*\r?\n|[^\S\n]+|/\*[^]*?(?:\*/|$)|//(?:[^\n\\]+|\\[ \t]*\r?\n|\\)*`;
const quoted = (quote: string): string => String.raw`${quote}[^${quote}\\\n]*(?:\\\r?[^][^${quote}\\\n]*)*${quote}?`;
const NUMBER = String.raw`\.?\d(?:[eEpP][+-]|'\w|[\w.])*`;
const NAME = String.raw`[\w$\u00c0-\ufefe]+`;
const SIGN = String.raw`\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|[^]`;
const TOKEN = new RegExp(`(${SKIPPED})|(?:u8|[uUL])?(?:${quoted('"')}|${quoted("'")})|${NUMBER}|${NAME}|${SIGN}`, "g");

export function isName(token: Token | undefined): token is Token & { readonly directive?: undefined } {
  return token !== undefined && /^[A-Za-z_$\u00c0-\ufefe][^"']*$/.test(token.text);
}

/** As macros and constants are written. */
export function isShouted(name: string): boolean {
  return /^_*[A-Z][A-Z\d_]+$/.test(name);
}

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let directive: Token[] | undefined;
  let startsLine = true;
  let line = 1;
  for (const { 0: written, 1: skipped, index: start } of text.matchAll(TOKEN)) {
    if (written === "\n") {
      directive = undefined;
      startsLine = true;
    } else if (skipped === undefined) {
      if (written === "#" && startsLine) {
        directive = [];
        tokens.push({ text: written, line, start, directive });
      } else (directive ?? tokens).push({ text: written.replace(/\\\r?\n/g, ""), line, start });
      startsLine = false;
    }
    for (let at = written.indexOf("\n"); at >= 0; at = written.indexOf("\n", at + 1)) line++;
  }
  return tokens;
}

/** What a directive is to an `#if`. */
export function conditionalRole({ directive }: Token): "if" | "elif" | "else" | "endif" | undefined {
  const name = directive?.[0]?.text;
  if (name === undefined) return undefined;
  if (name === "else" || name === "endif") return name;
  return /^if(?:n?def)?$/.test(name) ? "if" : /^elif(?:n?def)?$/.test(name) ? "elif" : undefined;
}

const CLOSER: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

/** For each bracket, the index of its partner; -1 for other tokens, and for a bracket that has none. */
export function pairBrackets(tokens: readonly Token[]): Int32Array {
  const partners = new Int32Array(tokens.length).fill(-1);
  const open: number[] = [];
  for (const [at, { text }] of tokens.entries()) {
    if (text === "(" || text === "[" || text === "{") open.push(at);
    else if (text.length === 1 && text === CLOSER[tokens[open.at(-1) ?? -1]?.text ?? ""]) {
      const opener = open.pop() as number;
      partners[opener] = at;
      partners[at] = opener;
    }
  }
  return partners;
}

/** As text whose first line is that of the first token. A condition says nothing to the analysis, and is left out. */
export function writeTokens(tokens: readonly Token[]): { text: string; lines: number[] } {
  const parts: string[] = [];
  /** For each line of the text, its line in the file. */
  const lines: number[] = [];
  let isAfterDirective = false;
  for (const token of tokens) {
    const role = conditionalRole(token);
    if (role || isAfterDirective || token.line !== lines.at(-1)) {
      if (lines.length > 0) parts.push("\n");
      lines.push(token.line);
    }
    parts.push(role ? `#${role}${role === "if" || role === "elif" ? " X" : ""}` : token.text, " ");
    isAfterDirective = role !== undefined;
  }
  return { text: `${parts.join("")}\n`, lines };
}
