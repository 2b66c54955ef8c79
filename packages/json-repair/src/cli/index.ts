import type { Result } from "@kit/core";
import {
  hasReaderLeft,
  inputName,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readLines,
  readText,
  runCommand,
  showProgress,
  UsageError,
} from "@tooling/command";
import { extractEach } from "../extract-all.js";
import { extractJsonText } from "../extract-json.js";
import { type Candidate, jsonTextOf } from "../find/candidate.js";
import type { Fitted } from "../fit/check-fit.js";
import { fitReply } from "../fit/fit-json.js";
import { MAX_LENGTH } from "../options.js";
import { explain } from "./explain.js";
import { readSchema } from "./read-schema.js";

const HELP = `
Finds and repairs the JSON in a model's reply. The JSON goes to stdout, and each repair to stderr.

Usage: kit-json [FILE] [options]      With - or no FILE, it reads standard input.

  --marker M   Take the value after M= or M:
  --schema F   Fit the value to the JSON Schema in the file F
  --partial    With --schema: print the parts that fit, and name the others
  --drop-units With --schema: read "5 PCS" as a number
  --last       Of equally likely values, take the last
  --all        Print every value in the reply, one per line
  --lines      Read each line as a reply of its own, and print JSON Lines
  --finished   The model stopped by itself, so the text is not cut off
  --strict     Refuse a value that comes with a warning
  --explain    Show each repair under its line
  --json       Print the whole result: { ok, value, diagnostics }
  --version    Print the version

Example: echo "Sure! {name: 'Ada',}" | kit-json --explain

Exit code: 0 if a value was read, 1 if the input (or a line of it) was refused, 2 for a usage error.`;

/** A character takes up to three bytes per UTF-16 code unit. */
const MAX_BYTES = 3 * MAX_LENGTH;

/** What needed no fitting keeps the spelling of its numbers. */
function fittedText({ input }: Fitted, chosen: Candidate): string {
  return input === chosen.value && !chosen.isUnclosed && typeof input === "object"
    ? jsonTextOf(chosen)
    : JSON.stringify(input);
}

await runCommand("kit-json", HELP, async (args: string[]): Promise<number> => {
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseOptions(
    args,
    {
      marker: { type: "string" },
      schema: { type: "string" },
      partial: flag,
      "drop-units": flag,
      last: flag,
      all: flag,
      finished: flag,
      strict: flag,
      lines: flag,
      explain: flag,
      json: flag,
    },
    1,
  );
  const [file = "-"] = positionals;
  protectInputs([file, values.schema]);
  if (values.all && values.marker !== undefined) throw new UsageError("--all and --marker do not go together.");
  if (values.all && values.schema !== undefined) throw new UsageError("--all and --schema do not go together.");
  if (values.marker?.trim() === "") throw new UsageError("--marker must not be empty.");

  if (values.schema === undefined && (values.partial || values["drop-units"]))
    throw new UsageError("--partial and --drop-units need --schema.");

  const { marker, finished, strict, partial } = values;
  const pick = values.last ? "last" : undefined;
  const options = {
    marker,
    finished,
    strict,
    partial,
    pick,
    units: values["drop-units"] ? "drop" : undefined,
  } as const;

  const schema = values.schema === undefined ? undefined : await readSchema(values.schema);

  function repair(text: string): Result<string[]> {
    const result =
      schema !== undefined
        ? fitReply(text, schema, options, fittedText)
        : values.all
          ? extractEach(text, options, jsonTextOf)
          : extractJsonText(text, options);
    if (!result.ok) return result;
    const texts = [result.value].flat();
    // Valid JSON has line breaks only between its tokens.
    const oneLine = values.all || values.lines || values.json;
    return { ...result, value: texts.map((json) => (oneLine ? json.replace(/[\r\n][\t\r\n ]*/g, "") : json).trim()) };
  }

  async function handle(input: Result<string>, line?: number): Promise<boolean> {
    const result = input.ok ? repair(input.value) : input;
    const diagnostics = line === undefined ? result.diagnostics : result.diagnostics.map((each) => ({ ...each, line }));
    if (values.json) {
      const value = result.ok ? `"value":${values.all ? `[${result.value}]` : result.value},` : "";
      await print(`{"ok":${result.ok},${value}"diagnostics":${JSON.stringify(diagnostics)}}\n`);
      return result.ok;
    }
    if (values.explain && input.ok && result.diagnostics.some((each) => each.line))
      console.error(explain(input.value, result.diagnostics, line));
    else printDiagnostics(diagnostics, inputName(file));
    if (result.ok) await print(`${result.value.join("\n")}\n`);
    return result.ok;
  }

  if (!values.lines) return (await handle(await readText(file, MAX_BYTES))) ? 0 : 1;
  let exitCode = 0;
  for await (const { line, text } of readLines(file, MAX_BYTES)) {
    if (!(await handle(text, line))) exitCode = 1;
    // A file is read to its end, for the exit code. Standard input may have no end.
    if (file === "-" && hasReaderLeft()) break;
    if (!process.stdout.isTTY) showProgress(`line ${line}`);
  }
  showProgress("");
  return exitCode;
});
