// `init`: an experiment file to start from.
import { dirname, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseOptions, print } from "@tooling/command";
import { writeOutput } from "@tooling/command/write";
import { flag } from "./shared.js";

const templateFor = (jsonSchema: string): string => `# yaml-language-server: $schema=${jsonSchema}
# Check this file with: kit-log run FILE --dry-run

# The documents with their right answers. Paths start from this file's folder.
# In a folder, a.txt, a.jpg, a.png or a.pdf has its answer in a.json.
cases: cases
# cases: { documents: scans, answers: labels }
# cases: answers.csv   # a column "file" or "input", and one for each field

# What a reply should be: a JSON Schema, or its file.
schema:
  type: object
  properties:
    vendor: { type: string }
    date: { type: string }
    total: { type: number }

# How values are compared. Without a rule they must be equal.
rules:
  vendor: text   # or { similar: 0.8 }, judge, ignore
  date: date     # { order: dmy } says how to read 03/04/2026
  total: number  # { decimal: "," } says how to read 60.000

# secret: [iban]   # hidden in reports

# These hold for every variant that has none of its own.
model: my-model
settings: { temperature: 0 }
# price: { input: 0.15, output: 0.6 }   # for a million tokens

# A model that settles the fields which the rules leave pending.
# judge: my-larger-model

# What is compared. {{input}} is the document, and {{schema}} the schema.
variants:
  free:
    prompt: |
      Extract this document as JSON of the schema {{schema}}

      {{input}}
  structured:
    structured: true   # sends the schema as response_format
    prompt: |
      Extract this document as JSON.

      {{input}}
  # elsewhere:
  #   model: another-model
  #   base_url: http://localhost:11434/v1   # default: --base-url
  #   api_key_env: OTHER_API_KEY
  #   prompt_file: prompt.txt
`;

export async function init(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { force: flag }, 1);
  const [file = "experiment.yaml"] = positionals;
  // The build puts it beside the command.
  const jsonSchema = relative(dirname(file), fileURLToPath(new URL("experiment.schema.json", import.meta.url)));
  if (!(await writeOutput(file, templateFor(jsonSchema.replaceAll(sep, "/")), values.force === true))) return 1;
  await print(`Wrote ${file}. Name your cases and model in it, and run: kit-log run ${file} --dry-run\n`);
  return 0;
}
