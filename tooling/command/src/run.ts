import { type ParseArgsConfig, parseArgs } from "node:util";
import { unwritable } from "./read.js";
import { OutputError, print, printDiagnostics } from "./terminal.js";

/** Set by the build, from the package that holds the command. */
declare const PACKAGE_VERSION: string;

/** A usage error. The command prints the message and exits with 2. */
export class UsageError extends Error {}

/** As a shell reports a program that Ctrl-C ended. */
export const EXIT_INTERRUPTED = 130;

/** Takes the arguments and gives the exit code. */
export type Command = (args: string[]) => Promise<number>;

/** Runs a command, or the subcommand that the first argument names. Handles `--help`, `--version` and usage errors. */
export async function runCommand(
  name: string,
  help: string,
  commands: Command | Record<string, Command>,
): Promise<void> {
  // `print` hears of a failed write by itself, and a failure of stderr can be told nowhere.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const args = process.argv.slice(2);
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  try {
    if (flags.includes("--help") || flags.includes("-h")) await print(`${help.trim()}\n`);
    else if (flags.includes("--version")) await print(`${PACKAGE_VERSION}\n`);
    else if (typeof commands === "function") process.exitCode = await commands(args);
    else {
      const chosen = oneOf("The first argument", args[0] ?? "", Object.keys(commands));
      process.exitCode = await commands[chosen]?.(args.slice(1));
    }
  } catch (error) {
    if (error instanceof OutputError) {
      printDiagnostics([unwritable("write the result", "stdout", error.cause)]);
      process.exitCode = 1;
    } else if (error instanceof UsageError) {
      console.error(`${name}: ${error.message}\nSee ${name} --help.`);
      process.exitCode = 2;
    } else throw error;
  }
}

/** `parseArgs`, with its complaints, and more than `maxPositionals` arguments, as usage errors. */
export function parseOptions<const Options extends ParseArgsConfig["options"]>(
  args: string[],
  options: Options,
  maxPositionals = Number.POSITIVE_INFINITY,
): ReturnType<typeof parseArgs<{ args: string[]; options: Options; allowPositionals: true }>> {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    const surplus = parsed.positionals[maxPositionals];
    if (surplus !== undefined) throw new Error(`Unexpected argument "${surplus}".`);
    return parsed;
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/ To specify a positional.*/, ""));
  }
}

export function oneOf<Choice extends string>(what: string, given: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === given.toLowerCase());
  if (choice === undefined) throw new UsageError(`${what} must be one of ${choices.join(", ")}; got "${given}".`);
  return choice;
}

export function wholeNumber(what: string, given: string, least?: number): number;
export function wholeNumber(what: string, given: string | undefined, least?: number): number | undefined;
export function wholeNumber(what: string, given: string | undefined, least = 1): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d{1,15}$/.test(given) && Number(given) >= least) return Number(given);
  throw new UsageError(`${what} must be a whole number from ${least}; got "${given}".`);
}
