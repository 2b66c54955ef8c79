// Vitest. A `--reporter` would take the place of those in the user's configuration. So this waits for one of Vitest's
// own reporters to be given the instance, and adds two more to it.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { NodeProcess } from "./node-process.js";
import { RECORDER_FILE, SELECTION_FILE, type Selection, withoutWords } from "./protocol.js";

interface Reporter {
  onInit?(vitest: Vitest): unknown;
}

interface Settings {
  root: string;
  testNamePattern?: RegExp;
  bail?: number;
  passWithNoTests?: boolean;
  shard?: unknown;
  setupFiles: string[];
}

interface Project {
  readonly config: Settings;
  /** Before Vitest 2.1 it gives one list. */
  globTestFiles(...args: unknown[]): Promise<string[] | Record<string, string[]>>;
}

interface Vitest {
  readonly config: Settings;
  readonly configOverride: Partial<Settings>;
  readonly reporters: Reporter[];
  readonly projects: readonly Project[];
  readonly coverageProvider?: { readonly options?: { thresholds?: unknown } } | null;
}

interface Exports {
  readonly ReportersMap: Record<string, (new (options: object) => Reporter) & { prototype: Reporter }>;
}

export const VITEST_PROGRAM = /\/vitest\/vitest\.mjs$/;
const COMMAND = /^(?:run|watch|dev)$/;

export function listenToVitest(program: string, { claim, announce, selection, folder: listeners }: NodeProcess): void {
  claim();
  const args = process.argv.slice(2);
  // Nobody is there to end a watch.
  if (!args.includes("--run") && !args.includes("list") && !args.includes("--version"))
    process.argv.splice(args.includes("--") ? process.argv.indexOf("--") : process.argv.length, 0, "--run");
  const folder = dirname(program);
  const [major = 0, minor = 0] = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))
    .version.split(".")
    .map(Number);
  const entry = major > 4 || (major === 4 && minor > 0) ? "node" : "reporters";

  function addReporters(vitest: Vitest, { ReportersMap }: Exports): Promise<unknown> {
    const report = announce({
      runner: "vitest",
      root: vitest.config.root,
      options: withoutWords(
        args,
        args.slice(0, 1).filter((word) => COMMAND.test(word)),
      ),
    });
    const chosen = selection();
    if (chosen) select(vitest, chosen);
    if (chosen?.watched) record(vitest, folder, listeners);
    // The JSON tells best what became of each test, and only the XML has the diffs.
    const own = Object.entries({ json: report, junit: `${report}.xml` }).map(
      ([name, outputFile]) => new (ReportersMap[name] as Exports["ReportersMap"][string])({ outputFile }),
    );
    vitest.reporters.push(...own);
    return Promise.all(own.map((reporter) => reporter.onInit?.(vitest)));
  }

  import(pathToFileURL(join(folder, `dist/${entry}.js`)).href)
    .then((exports: Exports) => {
      let hasJoined = false;
      for (const { prototype } of Object.values(exports.ReportersMap)) {
        const { onInit } = prototype;
        prototype.onInit = function (vitest): unknown {
          const result = onInit?.call(this, vitest);
          if (hasJoined) return result;
          hasJoined = true;
          return Promise.all([result, addReporters(vitest, exports)]);
        };
      }
    })
    // A Vitest that Kit cannot hook into still runs.
    .catch(() => {});
}

function select(vitest: Vitest, { files, fullName }: Selection): void {
  const chosen = new Set(files);
  const only = (found: readonly string[]): string[] => found.filter((file) => chosen.has(file));
  const settings = {
    bail: 0,
    passWithNoTests: true,
    shard: undefined,
    ...(fullName && { testNamePattern: new RegExp(fullName) }),
  };
  Object.assign(vitest.config, settings);
  if (fullName) vitest.configOverride.testNamePattern = new RegExp(fullName);
  if (vitest.coverageProvider?.options) vitest.coverageProvider.options.thresholds = undefined;
  for (const project of vitest.projects) {
    Object.assign(project.config, settings);
    const glob = project.globTestFiles.bind(project);
    project.globTestFiles = async (...args): ReturnType<Project["globTestFiles"]> => {
      const found = await glob(...args);
      return Array.isArray(found)
        ? only(found)
        : Object.fromEntries(Object.entries(found).map(([kind, list]) => [kind, only(list)]));
    };
  }
}

/**
 * Tests run in workers, which a setup file reaches. It comes first, since the user's own may load the watched files.
 */
function record(vitest: Vitest, vitestFolder: string, folder: string): void {
  // Vite may refuse a file outside its root, which is in the copy unless the command has left that.
  const { root } = vitest.config;
  const setup = join(root.startsWith(dirname(folder)) ? root : folder, ".kit-setup.mjs");
  const entry = join(vitestFolder, "dist/index.js");
  const [own, recorder, selection] = [folder, join(folder, RECORDER_FILE), join(folder, SELECTION_FILE)].map((path) =>
    JSON.stringify(path),
  );
  writeFileSync(
    setup,
    `import { createRequire } from "node:module";
import { afterEach, beforeEach } from ${JSON.stringify(entry)};
const load = createRequire(${recorder});
const { record } = (process[${own}] ??= load(${recorder}).startRecording(${own}, load(${selection}).watched));
const titlesOf = (task) => (task && !task.filepath ? [...titlesOf(task.suite), task.name] : []);
beforeEach(() => record());
afterEach(({ task }) => record({ file: task.file.filepath, titles: titlesOf(task) }));
`,
  );
  for (const { config } of vitest.projects) config.setupFiles = [setup, ...config.setupFiles];
}
