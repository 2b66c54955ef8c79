// Source text without its comments, line for line.
export type Language = "javascript" | "python" | "go" | "rust";

const EXTENSIONS: Readonly<Record<Language, RegExp>> = {
  javascript: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  python: /\.py$/,
  go: /\.go$/,
  rust: /\.rs$/,
};

export function languageOf(file: string): Language | undefined {
  return (Object.keys(EXTENSIONS) as Language[]).find((language) => EXTENSIONS[language].test(file));
}

// Each closing mark is optional, so that text which never closes is read once.
const SLASH_COMMENT = String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`;
const DOUBLE = String.raw`"(?:\\.|[^"\\\n])*"?`;
const SINGLE = String.raw`'(?:\\.|[^'\\\n])*'?`;
const TRIPLE = `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
const REGEX = String.raw`(?<=[(,=:!&|[] ?)/(?:\\.|[^/\\\n])+/?`;
const TOKENS: Readonly<Record<Language, RegExp>> = {
  javascript: new RegExp([SLASH_COMMENT, DOUBLE, SINGLE, REGEX, "`(?:\\\\[^]|[^`\\\\])*`?"].join("|"), "g"),
  python: new RegExp(
    [String.raw`(?<comment>#.*|(?<=(?:^|\n) {0,16})r?(?:${TRIPLE}))`, TRIPLE, DOUBLE, SINGLE].join("|"),
    "g",
  ),
  go: new RegExp([SLASH_COMMENT, DOUBLE, SINGLE, "`[^`]*`?"].join("|"), "g"),
  rust: new RegExp([SLASH_COMMENT, DOUBLE].join("|"), "g"),
};
/** The later lines of a string get this, so that they end no block. */
const DEEP_INDENT = " ".repeat(40);

/** A docstring counts as a comment. The text of a file in another language is kept whole. */
export function codeLinesOf(file: string, text: string): string[] {
  const language = languageOf(file);
  const plain = text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const code = language
    ? plain.replace(TOKENS[language], (token: string, comment: string | undefined) =>
        comment === undefined ? token.replaceAll("\n", `\n${DEEP_INDENT}`) : token.replace(/[^\n]+/g, ""),
      )
    : plain;
  return code.split("\n");
}

const WORD = /[\p{L}_$][\p{L}\d_$]*/gu;
/** A string, or a name with the dot before it. */
const MENTION = /"[^"{\n]*"|'[^'{\n]*'|(?:(?<!\.)\.)?[\p{L}_$][\p{L}\d_$]*/gu;
const ONE_WORD = /^.[\w$]+.$/;

/** The identifiers in a piece of code. A property starts with a dot, and so does a string of one word, which may be a key. */
export function namesIn(code: string): string[] {
  return (code.match(MENTION) ?? []).flatMap((text) => {
    if (!/^['"]/.test(text)) return text;
    return ONE_WORD.test(text) ? `.${text.slice(1, -1)}` : [];
  });
}

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}
