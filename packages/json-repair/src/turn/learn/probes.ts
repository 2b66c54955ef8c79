// Turns whose words stand out, so that what a template writes around them can be seen.

export interface ProbeCall {
  readonly name: string;
  readonly arguments: Readonly<Record<string, unknown>>;
}

export interface Probe {
  readonly text?: string;
  readonly reasoning?: string;
  readonly calls?: readonly ProbeCall[];
}

export const QUESTION = "ProbeQuestion";
export const TEXT = "ProbeText";
export const REASONING = "ProbeReasoning";
export const NAMES = ["probe_first", "probe_second"] as const;
/** In the order of the alphabet, since some templates sort them. */
export const KEYS = ["key_alpha", "key_beta"] as const;
export const TEXTS = ["ValueAlpha", "ValueBeta"] as const;
export const NUMBERS = [73519, 86420] as const;

export const callWith = (values: readonly unknown[], name: string = NAMES[0]): ProbeCall => ({
  name,
  arguments: Object.fromEntries(values.map((value, i) => [KEYS[i], value])),
});

/** In the reply for one of the checks, if the template has written the arguments of its call. */
export const A_VALUE = "007";
/** A format must read these back. It is derived from none of them. */
const SEARCH = {
  name: "search_files",
  arguments: { deep: true, filter: { max: 2.5, owner: "ana" }, limit: 20, paths: ["a b", "c"], query: A_VALUE },
};
const NOW = { name: "now", arguments: {} };
const note = (body: string): ProbeCall => ({ name: "save_note", arguments: { body, title: "Zoë" } });
export const WITH_SIGNS = "if (a < b && c > \"d\") {\n\treturn '<i>\\n</i> &lt;';\n}";

export const CHECKS: readonly Probe[] = [
  { text: "It is noon." },
  { reasoning: "They ask for the time.", text: "It is noon." },
  { calls: [SEARCH] },
  { calls: [NOW] },
  { text: "One moment.", calls: [note("Milk")] },
  { calls: [note("Milk"), NOW, SEARCH] },
  { calls: [note(WITH_SIGNS)] },
];
/** Some templates trim a value, so this only tells two formats apart. */
export const WITH_OUTER_SPACE: Probe = { calls: [note("\n  Milk\n")] };

const object = (properties: object): object => ({ type: "object", properties, required: [] });
const of = (type: string, more?: object): object => ({ type, description: "A value.", ...more });

export const SCHEMAS: Readonly<Record<string, object>> = {
  ...Object.fromEntries(NAMES.map((name) => [name, object({ [KEYS[0]]: of("string"), [KEYS[1]]: of("string") })])),
  now: object({}),
  save_note: object({ body: of("string"), title: of("string") }),
  search_files: object({
    deep: of("boolean"),
    filter: of("object", object({ max: of("number"), owner: of("string") })),
    limit: of("integer"),
    paths: of("array", { items: { type: "string" } }),
    query: of("string"),
  }),
};
