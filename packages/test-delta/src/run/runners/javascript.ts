// Vitest, Jest, Mocha and node:test.
import { readFile } from "node:fs/promises";
import { readTestRun } from "../../read/read-test-run.js";
import { isFailing, splitId, type TestRun } from "../../test-run.js";
import { manifestIn } from "../package-script.js";
import { readNodeEvents } from "./node-events.js";
import { after, asPath, distinct, escaped, LONGEST_SELECTION, type Runner } from "./runner.js";

const modules = /\.[cm]?[jt]sx?$/;
/** What a repeated name got. */
const NUMBERED = / #\d+$/;

function ifDependency(name: string, ...args: string[]): Runner["find"] {
  return (cwd) => {
    const { dependencies, devDependencies } = manifestIn(cwd) ?? {};
    return name in { ...dependencies, ...devDependencies } ? [name, ...args] : undefined;
  };
}

function filesOf(ids: readonly string[]): string[] {
  return distinct(ids.map((id) => asPath(splitId(id).module)));
}

/** No flag at all where a whole file must run. */
function nameFlags(flag: string, ids: readonly string[], patternsOf: (titles: string[]) => string[]): string[] {
  const all = ids.map((id) => splitId(id.replace(NUMBERED, "")).titles.map(escaped));
  const pattern = `^\\s*(?:${distinct(all.flatMap(patternsOf)).join("|")})(?: |$)`;
  return all.some((titles) => titles.length === 0) || pattern.length > LONGEST_SELECTION ? [] : [`${flag}=${pattern}`];
}

/** A runner joins the titles with a space or with ` > `, which may also be part of a title. */
const fullName = (titles: readonly string[]): string[] => [titles.join("(?: >)? +")];

export const vitest: Runner = {
  startIn(words) {
    const start = after(/^vitest(?:\.mjs)?$/, words);
    return start > 0 && words[start] === "run" ? start + 1 : start;
  },
  find: ifDependency("vitest", "run"),
  modules,
  replaced: ["--reporter=", "--outputFile=", "--watch", "-w", "--ui", "--run", "watch", "dev"],
  choosing: ["-t=", "--testNamePattern=", "--bail=", "--shard=", "--changed", "--coverage"],
  switches: ["--globals", "--silent", "--passWithNoTests", "--typecheck"],
  reporting: (report) => [
    ...["--run", "--no-cache", "--reporter=default", "--reporter=json", "--reporter=junit"],
    ...[`--outputFile.json=${report}`, `--outputFile.junit=${report}.xml`],
  ],
  select: (ids) => [...nameFlags("--testNamePattern", ids, fullName), ...filesOf(ids)],
  read: readVitest,
};

/** The JSON tells best what became of each test, and only the XML has the diffs. */
async function readVitest(report: string, root: string): Promise<TestRun | undefined> {
  const read = async (file: string): Promise<TestRun | undefined> => {
    const result = readTestRun(await readFile(file, "utf8").catch(() => ""), { root });
    return result.ok ? result.value : undefined;
  };
  const run = await read(report);
  if (!run?.tests.some(isFailing)) return run;
  const printed = (await read(`${report}.xml`))?.tests.filter(isFailing) ?? [];
  const traces = new Map(printed.map(({ id, failure }) => [id.replace("::", " > "), failure?.trace]));
  const tests = run.tests.map((test) =>
    test.failure ? { ...test, failure: { ...test.failure, trace: traces.get(test.id) || test.failure.trace } } : test,
  );
  return { ...run, tests };
}

export const jest: Runner = {
  startIn: (words) => after(/^jest(?:\.js)?$/, words),
  find: ifDependency("jest"),
  modules,
  replaced: ["--json", "--outputFile=", "--watch", "--watchAll"],
  choosing: [
    "-t=",
    "--testNamePattern=",
    "--testPathPattern=",
    "--testPathPatterns=",
    "--bail",
    "-b",
    "--shard=",
    "--coverage",
    "-o",
    "--onlyChanged",
  ],
  switches: ["-i", "--runInBand", "--ci", "--silent", "--verbose", "--passWithNoTests", "--runTestsByPath"],
  reporting: (report) => ["--json", `--outputFile=${report}`],
  select: (ids) => [...nameFlags("--testNamePattern", ids, fullName), "--runTestsByPath", ...filesOf(ids)],
};

export const mocha: Runner = {
  startIn: (words) => after(/^_?mocha(?:\.js)?$/, words),
  find: ifDependency("mocha"),
  modules,
  replaced: ["--reporter=", "-R=", "--reporter-option=", "--reporter-options=", "-O=", "--watch", "-w"],
  choosing: ["--grep=", "-g=", "--fgrep=", "-f=", "--invert", "-i", "--bail", "-b"],
  switches: ["--recursive", "--exit", "--parallel", "--check-leaks"],
  reporting: (report) => ["--reporter=json", `--reporter-option=output=${report}`],
  select: (ids) => [...nameFlags("--grep", ids, fullName), ...filesOf(ids)],
};

/** Of a title that holds ` > `, up to this many parts are put together again. */
const MOST_PARTS = 6;

export const nodeTest: Runner = {
  startIn: (words) => (after(/^(?:node|tsx)$/, words) > 0 ? words.indexOf("--test") + 1 : 0),
  find: (cwd) => (manifestIn(cwd) ? ["node", "--test"] : undefined),
  modules,
  replaced: ["--test-reporter=", "--test-reporter-destination=", "--watch"],
  choosing: ["--test-name-pattern=", "--test-shard="],
  switches: ["--experimental-test-coverage", "--experimental-strip-types", "--enable-source-maps", "--no-warnings"],
  reporting: (report) => [
    ...[`--test-reporter=${new URL("./node-reporter.js", import.meta.url)}`, `--test-reporter-destination=${report}`],
    ...["--test-reporter=spec", "--test-reporter-destination=stdout"],
  ],
  // It matches each title alone, and a subtest runs only if its parent does.
  select: (ids) => [
    ...nameFlags("--test-name-pattern", ids, (titles) =>
      titles.flatMap((_, from) =>
        titles.slice(from, from + MOST_PARTS).map((_, i) => titles.slice(from, from + i + 1).join(" > ")),
      ),
    ),
    ...filesOf(ids),
  ],
  read: async (report, root) => readNodeEvents(await readFile(report, "utf8").catch(() => ""), root),
};
