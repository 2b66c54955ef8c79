import {
  filesToRead,
  inputName,
  oneOf,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readFiles,
  readText,
  runCommand,
  showProgress,
  UsageError,
  wholeNumber,
} from "@tooling/command";
import { writeOutput } from "@tooling/command/write";
import { type Answer, MAX_LENGTH, VERSION } from "../answer.js";
import { captureEach, combine } from "../capture/capture-answer.js";
import { type Capture, FORMS, MAX_PAGE_LENGTH } from "../capture/options.js";
import { exportAnswers } from "../export-answers.js";
import { formatAnswer } from "../format-answer.js";
import { parseAnswer } from "../parse-answer.js";

const HELP = `
Captures chat answers as answer.md files, checks them, and hands the valid ones on. - is standard input.

kit-answer capture PAGE --scope SELECTOR --case ID --question ID
  --out FILE           Write there instead of to stdout. It replaces a file only with --force
  --profile P          normal, or debug to keep Raw for a VALID answer too
  --pick P             first, last, an index from 0, or all. Default: last
                       With all, -1, -2, … is added to the question and to the name of --out
  --as A               text, markdown or html. Default: text
  --remove SELECTOR    One more control to take out. May be repeated
  --noise SELECTOR     One more thing that makes it INVALID, as does --noise-phrase TEXT. May be repeated
  --time T             Default: now
kit-answer validate PATH…   Checks files, and the .md files in folders, with a count per reason
kit-answer export PATH…     Prints the VALID answers as JSON Lines

  --json               For capture and validate: print data instead of text

Example: kit-answer capture page.html --scope .message --case parking --question Q07 --out answer.md

Exit code: 0 on success (an INVALID capture is a true record), 1 if input was refused, 2 for a wrong call.`;

const ANSWER_FILE = /\.md$/i;
const [flag, text, list] = [{ type: "boolean" }, { type: "string" }, { type: "string", multiple: true }] as const;

async function capture(args: string[]): Promise<number> {
  const options = {
    scope: text,
    case: text,
    question: text,
    out: text,
    profile: text,
    pick: text,
    as: text,
    time: text,
    remove: list,
    noise: list,
    "noise-phrase": list,
    force: flag,
    json: flag,
  };
  const { values, positionals } = parseOptions(args, options, 1);
  const { scope, case: case_id, question: question_id, pick = "last", time = new Date().toISOString() } = values;
  if (!scope || !case_id || !question_id) throw new UsageError("Give --scope, --case and --question.");
  const profile = oneOf("--profile", values.profile ?? "normal", ["normal", "debug"]);
  const how = {
    scope,
    remove: values.remove,
    noise: { selectors: values.noise, phrases: values["noise-phrase"] },
    pick: pick === "first" || pick === "last" || pick === "all" ? pick : wholeNumber("--pick", pick, 0),
    as: oneOf("--as", values.as ?? "text", FORMS),
  } as const;
  if (pick === "all" && values.out === undefined && !values.json)
    throw new UsageError("With --pick all, give --out or --json.");
  const [file = "-"] = positionals;
  protectInputs([file], [values.out]);
  const page = await readText(file, MAX_PAGE_LENGTH);
  const results = page.ok ? captureEach(page.value, how) : [];
  const captured = page.ok ? combine(results, how) : page;
  if (captured.diagnostics[0]?.code === "bad-selector")
    throw new UsageError(`bad-selector ${captured.diagnostics[0].message}`);
  printDiagnostics(captured.diagnostics, inputName(file));
  if (!captured.ok) return 1;

  async function keep(each: Capture, index: number): Promise<boolean> {
    const suffix = pick === "all" ? `-${index + 1}` : "";
    const warnings = (results[index]?.diagnostics ?? []).filter(({ severity }) => severity === "warning");
    const frontmatter = {
      case_id: case_id as string,
      question_id: question_id + suffix,
      generated_at: time,
      version: VERSION,
      // A VALID file must not look surer than its capture was.
      ...(each.status === "VALID" &&
        warnings.length > 0 && { capture_warnings: [...new Set(warnings.map(({ code }) => code))] }),
    };
    const answer: Answer = { frontmatter, ...each };
    const out = values.out?.replace(/(?:\.md)?$/i, (extension) => suffix + extension);
    protectInputs([file], [out]);
    const written = formatAnswer(answer, { profile });
    if (!written.ok) printDiagnostics(written.diagnostics);
    if (!written.ok || (out !== undefined && !(await writeOutput(out, written.value, values.force === true))))
      return false;
    const line = `${out}: ${answer.status} (${answer.reason})\n`;
    await print(values.json ? `${JSON.stringify(answer)}\n` : out === undefined ? written.value : line);
    return true;
  }
  let exitCode = 0;
  for (const [index, each] of [captured.value].flat().entries()) if (!(await keep(each, index))) exitCode = 1;
  return exitCode;
}

/** Gives each answer to `take`, and counts the files by status and reason, or by the fault that made them unreadable. */
async function readAnswers(
  paths: readonly string[],
  take?: (answer: Answer) => Promise<void>,
): Promise<{ counts: [string, number][]; exitCode: number }> {
  const counts = new Map<string, number>();
  const inputs = paths.length > 0 ? paths : ["-"];
  protectInputs(filesToRead(inputs, ANSWER_FILE));
  for (const { file, text: input } of readFiles(inputs, ANSWER_FILE, MAX_LENGTH)) {
    // Saved pages and screenshots often lie beside the answers.
    if (input.diagnostics[0]?.code === "other-file") continue;
    const answer = input.ok ? parseAnswer(input.value) : input;
    printDiagnostics(answer.diagnostics, inputName(file));
    showProgress(file);
    const kind = answer.ok
      ? `${answer.value.status} ${answer.value.reason}`
      : `unreadable ${answer.diagnostics.find(({ severity }) => severity === "error")?.code}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    if (answer.ok) await take?.(answer.value);
  }
  showProgress("");
  if (counts.size === 0)
    printDiagnostics([{ code: "no-answers", severity: "error", message: "There is no .md file here." }]);
  return {
    counts: [...counts].sort(),
    exitCode: Number(counts.size === 0 || [...counts.keys()].some((kind) => kind.startsWith("unreadable"))),
  };
}

async function validate(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { json: flag });
  const { counts, exitCode } = await readAnswers(positionals);
  await print(
    values.json
      ? `${JSON.stringify(Object.fromEntries(counts))}\n`
      : counts.map(([kind, count]) => `${count} ${kind}\n`).join(""),
  );
  return exitCode;
}

async function exportValid(args: string[]): Promise<number> {
  let exported = 0;
  const { counts, exitCode } = await readAnswers(parseOptions(args, { json: flag }).positionals, async (answer) => {
    for (const row of exportAnswers([answer]).rows) {
      exported++;
      await print(`${JSON.stringify(row)}\n`);
    }
  });
  const leftOut = counts.filter(([kind]) => !kind.startsWith("VALID")).map(([kind, count]) => `${count} ${kind}`);
  console.error(`Exported ${exported}. Left out: ${leftOut.join(", ") || "none"}.`);
  return exitCode;
}

await runCommand("kit-answer", HELP, { capture, validate, export: exportValid });
