// BAML's schema-aligned parser, for the same JSON Schemas. It calls no model, and is installed only when asked for.
import { createRequire } from "node:module";
import { installedFolder } from "@tooling/bench";

export interface PlainSchema {
  readonly type: string | readonly string[];
  readonly enum?: readonly string[];
  readonly items?: PlainSchema;
  readonly properties?: Readonly<Record<string, PlainSchema>>;
  readonly required?: readonly string[];
}

interface Runtime {
  createContextManager(): unknown;
  parseLlmResponse(
    name: string,
    text: string,
    partial: boolean,
    context: unknown,
    types: null,
    clients: null,
    env: object,
  ): unknown;
}

const SCALARS: Readonly<Record<string, string>> = {
  string: "string",
  integer: "int",
  number: "float",
  boolean: "bool",
  null: "null",
};

export function bamlParser(schema: PlainSchema): (reply: string) => unknown {
  const classes: string[] = [];
  function typeOf({ type, enum: members, items, properties, required = [] }: PlainSchema): string {
    if (members) return `(${members.map((member) => JSON.stringify(member)).join(" | ")})`;
    if (items) return `${typeOf(items)}[]`;
    if (!properties)
      return [type]
        .flat()
        .map((name) => SCALARS[name])
        .join(" | ");
    const fields = Object.entries(properties).map(
      ([name, part]) => `  ${name} ${typeOf(part)}${required.includes(name) ? "" : "?"}`,
    );
    return `Class${classes.push(`class Class${classes.length + 1} {\n${fields.join("\n")}\n}`)}`;
  }
  const source = `function Extract() -> ${typeOf(schema)} {\n  client "openai/unused"\n  prompt #"unused"#\n}\n${classes.join("\n")}`;
  const baml: { BamlRuntime: { fromFiles(root: string, files: object, env: object): Runtime } } = createRequire(
    `${installedFolder("@boundaryml/baml@0.226.2")}/`,
  )("@boundaryml/baml");
  const runtime = baml.BamlRuntime.fromFiles("bench", { "bench.baml": source }, {});
  const context = runtime.createContextManager();
  return (reply) => runtime.parseLlmResponse("Extract", reply, false, context, null, null, {});
}
