// How a model writes its turn, as plain JSON. Users save these, so keys are only ever added.
//
// A delimiter is literal text with placeholders, such as `<invoke name="{name}">`:
//   {name} {id} {key}  the call's name, its id, an argument's key    {tool}  a name that is one of `tools`
//   {type}             the type of a tag's value                     {word}  any word, or none
//   {any}              any text on one line, or none                 {line}  the start of a line
//   {start} {end}      the start and the end of the reply
// White space in a delimiter, and between a `>` and a `<`, stands for any white space or none.

/** One delimiter, or several that mean the same. */
export type Delimiters = string | readonly string[];

export interface Span {
  readonly opens?: Delimiters;
  readonly closes?: Delimiters;
}

export interface TurnFormat {
  readonly version: 1;
  /** The prompt ends inside the reasoning, so the reply starts there. */
  readonly startsInReasoning?: boolean;
  /** With none, the usual ones are read, since many templates leave reasoning out. */
  readonly reasoning?: readonly Span[];
  /** Its `closes` are also the delimiters that end a message or a turn. */
  readonly text?: Span;
  /** What a model may go on to write in another's place: a tool's result or, with no `closes`, the rest of the chat. */
  readonly results?: readonly Span[];
  readonly calls?: readonly CallFormat[];
}

export interface CallFormat {
  /** Around one or more calls. */
  readonly list?: Span & { readonly separator?: Delimiters };
  /** Around the arguments of one call. Its opening delimiter holds the name, unless JSON does. */
  readonly call?: Span;
  readonly arguments: JsonCalls | JsonArguments | PythonArguments | TagArguments;
}

/** `{"name": "f", "arguments": {…}}`, or a list of such. The usual keys need not be given. */
export interface JsonCalls {
  readonly as: "json-call";
  readonly keys?: { readonly name: string; readonly arguments: string; readonly id?: string };
  /** `{"f": {…}}` */
  readonly nameIsKey?: boolean;
}

/** `{"a": 1}` */
export interface JsonArguments {
  readonly as: "json";
  /** Stands on both sides of a string, in which nothing is escaped. Keys may then be bare. */
  readonly quote?: string;
}

/** `(a=1, b="x")` */
export interface PythonArguments {
  readonly as: "python";
}

/** `<parameter=a>1</parameter>` */
export interface TagArguments {
  readonly as: "tags";
  /** Its opening delimiter holds the key. With no closing delimiter, a value ends where the next starts. */
  readonly value: Span & { readonly separator?: Delimiters };
  /** What the template writes before and after each value, and is no part of it. */
  readonly padding?: readonly [string, string];
  /** The `{type}` of a value that is text. */
  readonly textType?: string;
  /** How text is escaped, if it is. */
  readonly escapes?: "json" | "xml" | "cdata";
  /** The parts of a list or an object are tags too. */
  readonly nests?: boolean;
}

export function listOf(delimiters: Delimiters | undefined): readonly string[] {
  return typeof delimiters === "string" ? [delimiters] : (delimiters ?? []);
}

/** A format that reads all that these do. Where two delimiters are the same, the earlier has its say. */
export function mergeFormats(formats: readonly Omit<TurnFormat, "version">[]): TurnFormat {
  const textDelimiters = (side: keyof Span): string[] => [
    ...new Set(formats.flatMap(({ text }) => listOf(text?.[side]))),
  ];
  return {
    version: 1,
    startsInReasoning: formats.some(({ startsInReasoning }) => startsInReasoning),
    reasoning: formats.flatMap(({ reasoning = [] }) => reasoning),
    text: { opens: textDelimiters("opens"), closes: textDelimiters("closes") },
    results: formats.flatMap(({ results = [] }) => results),
    calls: formats.flatMap(({ calls = [] }) => calls),
  };
}
