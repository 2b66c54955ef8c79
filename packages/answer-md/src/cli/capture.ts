// `capture`: a saved page's answers as files.
import { existsSync } from "node:fs";
import { join, parse } from "node:path";
import {
  inputName,
  oneOf,
  parseOptions,
  print,
  printDiagnostics,
  protectInputs,
  readText,
  UsageError,
  wholeNumber,
} from "@tooling/command";
import { writeOutput } from "@tooling/command/write";
import { type Answer, VERSION } from "../answer.js";
import { FORMS, MAX_PAGE_LENGTH } from "../capture/options.js";
import { formatAnswer } from "../format-answer.js";
import { byScope, type Found, inConversation, warningsIn } from "./found-answers.js";
import { readProduct } from "./product-file.js";

const [flag, text, list] = [{ type: "boolean" }, { type: "string" }, { type: "string", multiple: true }] as const;
const OPTIONS = {
  scope: text,
  product: list,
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

export async function capture(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, OPTIONS, 1);
  const [file = "-"] = positionals;
  const { scope, product: productFiles = [], time = new Date().toISOString() } = values;
  if (scope !== undefined && !(scope && values.case && values.question))
    throw new UsageError("Give --scope, --case and --question.");
  if (scope && productFiles.length > 0) throw new UsageError("--product and --scope do not go together.");
  const { dir, name } = parse(file === "-" ? "page" : file);
  const { case: case_id = name, question = "Q", pick: given = scope ? "last" : "all" } = values;
  const pick = given === "first" || given === "last" || given === "all" ? given : wholeNumber("--pick", given, 0);
  const profile = oneOf("--profile", values.profile ?? "normal", ["normal", "debug"]);
  const how = {
    remove: values.remove,
    noise: { selectors: values.noise, phrases: values["noise-phrase"] },
    as: oneOf("--as", values.as ?? "text", FORMS),
  };
  const needsFiles = pick === "all" && values.out === undefined && !values.json;
  if (needsFiles && scope) throw new UsageError("With --pick all, give --out or --json.");
  const target = needsFiles ? join(dir, `${name}.md`) : values.out;
  const inputs = [file, ...productFiles];
  protectInputs(inputs, [values.out]);

  const products = await Promise.all(productFiles.map(readProduct));
  const page = await readText(file, MAX_PAGE_LENGTH);
  const find = (html: string): ReturnType<typeof byScope> =>
    scope ? byScope(html, { ...how, scope, pick }) : inConversation(html, { ...how, products }, pick);
  const found = page.ok ? find(page.value) : page;
  if (found.diagnostics[0]?.code === "bad-selector")
    throw new UsageError(`bad-selector ${found.diagnostics[0].message}`);
  printDiagnostics(found.diagnostics, inputName(file));
  if (!found.ok) return 1;

  const suffixOf = (index: number): string => (pick === "all" ? `-${index + 1}` : "");
  const outOf = (index: number): string | undefined =>
    target?.replace(/(?:\.md)?$/i, (extension) => suffixOf(index) + extension);

  async function keep({ capture: each, diagnostics, about }: Found, index: number): Promise<boolean> {
    const warnings = warningsIn(diagnostics);
    const frontmatter = {
      case_id,
      question_id: question + suffixOf(index),
      generated_at: time,
      version: VERSION,
      ...about,
      // A VALID file must not look surer than its capture was.
      ...(each.status === "VALID" && warnings.length > 0 && { capture_warnings: warnings }),
    };
    const answer: Answer = { frontmatter, ...each };
    const out = outOf(index);
    protectInputs(inputs, [out]);
    const written = formatAnswer(answer, { profile });
    if (!written.ok) printDiagnostics(written.diagnostics);
    if (!written.ok || (out !== undefined && !(await writeOutput(out, written.value, values.force === true))))
      return false;
    const line = `${out}: ${answer.status} (${answer.reason})\n`;
    await print(values.json ? `${JSON.stringify(answer)}\n` : out === undefined ? written.value : line);
    return true;
  }
  let exitCode = 0;
  for (const [index, each] of found.value.entries()) if (!(await keep(each, index))) exitCode = 1;
  const next = pick === "all" && outOf(found.value.length);
  if (next && existsSync(next)) console.error(`${next} is not of this capture, and was left as it is.`);
  return exitCode;
}
