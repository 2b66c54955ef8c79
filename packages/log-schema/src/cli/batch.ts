import { existsSync, statSync } from "node:fs";
import { type Diagnostic, quote } from "@kit/core";
import {
  filesToRead,
  inputName,
  printDiagnostics,
  protectInputs,
  readText,
  showProgress,
  UsageError,
} from "@tooling/command";
import { MAX_LENGTH } from "../limits.js";
import { algoOf } from "../log-name.js";
import { LOG_FILE, type LogEntry, readLogs } from "../node/read-logs.js";
import { variantKeyOf } from "../node/request.js";
import type { Log } from "../schema.js";
import { Secrets } from "../secrets/secrets.js";
import { AITESTAPP_SUITE, defineSuite, type Suite } from "../suite.js";

export const SHARED = { suite: { type: "string" }, json: { type: "boolean" } } as const;

/** The logs of one command. Each file that is skipped is named on stderr as it is met. */
export interface Batch {
  readonly suite: Suite;
  entries(): Generator<{ file: string; text: string; log: Log }>;
  logs(): Generator<Log>;
  /** Those of all the logs, for which it reads them once more. */
  secrets(showSecrets: boolean | undefined): Secrets;
  readonly counts: { read: number; warned: number; skipped: number };
  /** The first error of each skipped file, up to 1,000. */
  readonly skipped: Diagnostic[];
  /** Prints the counts. The exit code is 1 when a JSON file was skipped, or there was no log. */
  finish(): number;
}

/** `out` is the file that the command will write, which must be none of those it reads. */
export async function openBatch(paths: readonly string[], suiteFile: string | undefined, out?: string): Promise<Batch> {
  const inputs = paths.length > 0 ? paths : ["-"];
  protectInputs([suiteFile], [out]);
  protectInputs(filesToRead(inputs, LOG_FILE), [out]);
  const text = suiteFile === undefined ? undefined : await readText(suiteFile, MAX_LENGTH);
  const defined = text?.ok ? defineSuite(text.value) : text;
  printDiagnostics(defined?.diagnostics ?? [], suiteFile);
  if (defined?.ok === false) throw new UsageError("The file given as --suite cannot be used.");
  const suite = defined?.value ?? AITESTAPP_SUITE;
  const counts = { read: 0, warned: 0, skipped: 0 };
  const skipped: Diagnostic[] = [];
  let broken = false;
  /** For each algo, the form of the variant that made its first log. */
  const forms = new Map<string, string | null>();
  function checkForm(log: Log, file: string): void {
    const form = variantKeyOf(log);
    if (form === undefined) return;
    const algo = algoOf(log);
    if (!forms.has(algo)) forms.set(algo, form);
    if (forms.get(algo) === form || forms.get(algo) === null) return;
    forms.set(algo, null);
    broken = true;
    const message = `The logs of ${quote(algo, 80)} were made by different prompts or settings. Run the experiment to its end, or rename one of them.`;
    printDiagnostics([{ code: "mixed-logs", severity: "error", message }], file);
  }
  /** Standard input and pipes can be read only once. */
  let readOnce: LogEntry[] | undefined;
  function* entries(): ReturnType<Batch["entries"]> {
    for (const { file, text: content = "", log } of readOnce ?? readLogs(inputs, { suite })) {
      printDiagnostics(log.diagnostics, inputName(file));
      counts[log.ok ? "read" : "skipped"]++;
      showProgress(`${counts.read} logs read`);
      if (log.ok) {
        if (log.diagnostics.length > 0) counts.warned++;
        checkForm(log.value, file);
        yield { file, text: content, log: log.value };
      } else {
        broken ||= log.diagnostics[0]?.code !== "other-file";
        if (skipped.length < 1000) skipped.push({ ...(log.diagnostics[0] as Diagnostic), file });
      }
    }
  }
  return {
    suite,
    entries,
    counts,
    skipped,
    secrets(showSecrets) {
      const secrets = new Secrets({ suite, showSecrets });
      if (showSecrets) return secrets;
      if (inputs.some(isStream)) readOnce = [...readLogs(inputs, { suite })];
      for (const { log } of readOnce ?? readLogs(inputs, { suite })) if (log.ok) secrets.addLog(log.value);
      return secrets;
    },
    *logs() {
      for (const { log } of entries()) yield log;
    },
    finish(): number {
      showProgress("");
      console.error(`Logs read: ${counts.read} (${counts.warned} with warnings). Files skipped: ${counts.skipped}.`);
      return Number(broken || counts.read === 0);
    },
  };
}

function isStream(path: string): boolean {
  if (path === "-" || !existsSync(path)) return path === "-";
  const found = statSync(path);
  return !found.isFile() && !found.isDirectory();
}
