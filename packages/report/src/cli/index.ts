import {
  inputName,
  oneOf,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readText,
  runCommand,
} from "@tooling/command";
import { formatOf, writeOutput } from "@tooling/command/write";
import { parseReport } from "../parse-report.js";
import { FORMATS, renderReport } from "../render-report.js";
import { MAX_LENGTH } from "../shape.js";

const HELP = `
Renders an analysis or a report, given as JSON.

Usage: kit-report [FILE] [options]      With - or no FILE, it reads standard input.

  --format F   md, html, csv, json or sarif. Default: the extension of --out, or md with no --out
  --out FILE   Write there instead of to stdout
  --json       The same as --format json
  --summary    CSV: the figures instead of the main table
  --bom        CSV: start with a byte order mark, for Excel
  --root DIR   SARIF: the repository's root, which is cut from the start of paths
  --version    Print the version

Example: kit-report analysis.json --out report.html

Exit code: 0 if the report was written, 1 if the input was refused, 2 for a usage error.`;

await runCommand("kit-report", HELP, async (args: string[]): Promise<number> => {
  const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
  const { values, positionals } = parseOptions(
    args,
    { format: text, out: text, root: text, json: flag, summary: flag, bom: flag },
    1,
  );
  const [file = "-"] = positionals;
  protectInputs([file], [values.out]);
  const named = values.format ?? (values.json ? "json" : undefined);
  const format =
    named === undefined && values.out ? formatOf(values.out, FORMATS) : oneOf("--format", named ?? "md", FORMATS);

  const input = await readText(file, MAX_LENGTH);
  const report = input.ok ? parseReport(input.value) : input;
  printDiagnostics(report.diagnostics, inputName(file));
  if (!report.ok) return 1;
  const rendered = renderReport(report.value, format, {
    table: values.summary ? "summary" : "main",
    bom: values.bom,
    root: values.root,
  });
  if (values.out) return (await writeOutput(values.out, rendered)) ? 0 : 1;
  await print(rendered);
  return 0;
});
