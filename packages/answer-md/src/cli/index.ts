import {
  filesToRead,
  inputName,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readFiles,
  runCommand,
  showProgress,
} from "@tooling/command";
import { type Answer, MAX_LENGTH } from "../answer.js";
import { exportAnswers } from "../export-answers.js";
import { parseAnswer } from "../parse-answer.js";
import { capture } from "./capture.js";

const HELP = `
Captures chat answers as answer.md files, checks them, and hands the valid ones on. - is standard input.

kit-answer capture PAGE     Writes each answer of a ChatGPT, Claude, Gemini, Perplexity or Grok page with its question,
                            as PAGE-1.md, PAGE-2.md, …
  --product FILE       JSON that describes another product's page. May be repeated
  --scope SELECTOR     Capture this element of any page instead, to stdout. It needs --case and --question
  --case ID            Default: the page's name
  --question ID        Default: Q
  --out FILE           Write there. It replaces a file only with --force
  --profile P          normal, or debug to keep Raw for a VALID answer too
  --pick P             first, last, an index from 0, or all. Default: all, or last with --scope
                       With all, -1, -2, … is added to the question and to the name of --out
  --as A               text, markdown or html. Default: text
  --remove SELECTOR    One more control to take out. May be repeated
  --noise SELECTOR     One more thing that makes it INVALID, as does --noise-phrase TEXT. May be repeated
  --time T             Default: now
kit-answer validate PATH…   Checks files, and the .md files in folders, with a count per reason
kit-answer export PATH…     Prints the VALID answers as JSON Lines

  --json               For capture and validate: print data instead of text

Example: kit-answer capture page.html --as markdown --out answers/parking.md

Exit code: 0 on success (an INVALID capture is a true record), 1 if input was refused, 2 for a usage error.`;

const ANSWER_FILE = /\.md$/i;
const flag = { type: "boolean" } as const;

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
