import type { Result } from "@kit/core";
import {
  distinctPaths,
  inputName,
  oneOf,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readText,
  runCommand,
  showProgress,
  UsageError,
  wholeNumber,
} from "@tooling/command";
import { indexSource } from "../c/index-source.js";
import { GRAMMARS, languageOf } from "../language-of.js";
import { MAX_LENGTH, refuse } from "../outline.js";
import type { SourceIndex } from "../source-index.js";
import { loadLanguage } from "../tree-sitter/index.js";

const HELP = `
Cuts functions and calls out of source code. - for FILE is standard input.

kit-code list [FILE…]              Each function, as file:first-last name
kit-code function FILE NAME|LINE   One function, with line numbers
  --plain          Without line numbers
  --max-tokens N   Shorten it around LINE to fit
kit-code call FILE LINE            One call, marked, with the lines around it
  --callee NAME    Choose among the calls on that line
  --context N      Lines before and after. Default: 2

  --language L     c, cpp, ${GRAMMARS.join(", ")}. Default: by extension, or else c
  --json           Print JSON; for list, one line per function

Example: kit-code function src/keys.c load_key

Exit code: 0 on success, 1 if a file, function or call was not found, 2 for a usage error.`;

const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
const SHARED = { language: text, json: flag };

/** Asks one question of one file, prints the answer, and gives the exit code. */
async function answer<T>(
  file: string,
  named: string | undefined,
  question: (index: SourceIndex) => Result<T>,
  show: (value: T) => string,
): Promise<number> {
  const language = named === undefined ? languageOf(file) : oneOf("--language", named, ["c", "cpp", ...GRAMMARS]);
  const input = await readText(file, MAX_LENGTH, true);
  printDiagnostics(input.diagnostics, inputName(file));
  if (!input.ok) return 1;
  const index: Result<SourceIndex> =
    language === "c" || language === "cpp"
      ? indexSource(input.value, { language })
      : await loadLanguage(language).then(
          (loaded) => loaded.indexSource(input.value),
          (error: Error) => refuse("no-grammar", error.message),
        );
  const result = index.ok ? question(index.value) : index;
  printDiagnostics(result.diagnostics, inputName(file));
  if (result.ok) await print(show(result.value));
  return result.ok ? 0 : 1;
}

async function list(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, SHARED);
  const paths = positionals.length > 0 ? distinctPaths(positionals) : ["-"];
  protectInputs(paths);
  let exitCode = 0;
  for (const path of paths) {
    const file = inputName(path);
    showProgress(file);
    exitCode |= await answer(
      path,
      values.language,
      (index) => index.listFunctions(),
      (functions) =>
        functions
          .map(
            (each) =>
              `${values.json ? JSON.stringify({ file, ...each }) : `${file}:${each.startLine}-${each.endLine} ${each.name}`}\n`,
          )
          .join(""),
    );
  }
  return exitCode;
}

async function showFunction(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, plain: flag, "max-tokens": text }, 2);
  const [file, wanted] = positionals;
  if (file === undefined || wanted === undefined) throw new UsageError("Give a file, and a function's name or line.");
  protectInputs([file]);
  const target = {
    ...(/^\d+$/.test(wanted) ? { line: Number(wanted) } : { name: wanted }),
    maxTokens: wholeNumber("--max-tokens", values["max-tokens"]),
  };
  return answer(
    file,
    values.language,
    (index) => index.extractFunction(target),
    (found) => `${values.json ? JSON.stringify(found) : values.plain ? found.text : found.numbered}\n`,
  );
}

async function call(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, callee: text, context: text }, 2);
  const [file, line] = positionals;
  if (file === undefined || line === undefined) throw new UsageError("Give a file and a line.");
  protectInputs([file]);
  const target = {
    line: wholeNumber("LINE", line, 0),
    callee: values.callee,
    context: wholeNumber("--context", values.context, 0),
  };
  return answer(
    file,
    values.language,
    (index) => index.extractCallContext(target),
    (found) => `${values.json ? JSON.stringify(found) : found.text}\n`,
  );
}

await runCommand("kit-code", HELP, { list, function: showFunction, call });
