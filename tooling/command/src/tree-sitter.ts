// Loads a grammar of web-tree-sitter, which is an optional peer of the packages that use it.

interface Runtime<Parser, Language> {
  readonly Parser: { new (): Parser; init(): Promise<void> };
  readonly Language: { load(path: string): Promise<Language> };
}

/** Two starts at once would leave one's parsers in a module that is gone. Each package has a copy of this file, so the promise is kept on the class. */
const STARTED: unique symbol = Symbol.for("kit.tree-sitter.started");

export async function parserFor<Language, Parser extends { setLanguage(language: Language): Parser }>(
  { Parser, Language }: Runtime<Parser, Language>,
  wasm: string,
): Promise<Parser> {
  const shared: object & { [STARTED]?: Promise<void> } = Parser;
  shared[STARTED] ??= Parser.init();
  await shared[STARTED];
  const language = await Language.load(wasm);
  return new Parser().setLanguage(language);
}
