// A stranger's project, outside the checkout, that installs and uses the packages.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readmeExamples } from "@tooling/testing/readme";
import { manifestIn } from "./release.js";
import { repository, run, tool } from "./run.js";

export interface Project {
  readonly folder: string;
  /** What stands before a package's name in an import: a git install has no `@`. */
  readonly scope: string;
  /** The packages that it uses. */
  readonly names: readonly string[];
  /** Where their manifests and READMEs are. */
  readonly packages: string;
}

const SUBPATH_CHECKS = "subpaths.check.mjs";
/** Early releases of Node 20 cannot require an ES module. */
const AS_EARLY_NODE: readonly string[] = process.allowedNodeEnvironmentFlags.has("--experimental-require-module")
  ? ["--no-experimental-require-module"]
  : [];

function install({ folder }: Project, specifiers: readonly string[]): Promise<string> {
  return run(folder, "npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", ...specifiers]);
}

export async function setUp(project: Project, npmrc: string, specifiers: readonly string[]): Promise<void> {
  mkdirSync(project.folder, { recursive: true });
  writeFileSync(join(project.folder, "package.json"), '{"private":true}');
  writeFileSync(join(project.folder, ".npmrc"), npmrc);
  await install(project, specifiers);
}

function entriesOf({ scope, packages }: Project, name: string): string[] {
  return Object.keys(manifestIn(join(packages, name)).exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => `${scope}/${name}${subpath.slice(1)}`);
}

/** Runs a README's first example by `import` and by `require`, and leaves it for `typeCheck`. */
async function runExample(project: Project, name: string): Promise<void> {
  const { folder, scope, packages } = project;
  // It is also run as CommonJS.
  const example = readmeExamples(join(packages, name)).find(({ code }) => !/\bawait\b/.test(code));
  assert(example, `${name} has no example`);
  const code = example.code.replaceAll('"@kit/', `"${scope}/`);
  const required = code.replace(/^import (\{.*\}) from (".*");/gm, "const $1 = require($2);");
  for (const [file, text] of Object.entries({ [`${name}.mjs`]: code, [`${name}.cjs`]: required })) {
    writeFileSync(join(folder, file), text);
    assert.equal(await run(folder, process.execPath, [...AS_EARLY_NODE, file]), example.output);
  }
  const imports = entriesOf(project, name).map((entry, index) => `export * as entry${index} from "${entry}";\n`);
  for (const extension of ["mts", "cts"]) writeFileSync(join(folder, `${name}.${extension}`), code + imports.join(""));
}

/** Each optional peer, with the range that the packages are tested with. */
function peersOf({ names, packages }: Project): Map<string, string | undefined> {
  return new Map(
    names
      .map((name) => manifestIn(join(packages, name)))
      .flatMap(({ peerDependencies = {}, devDependencies = {} }) =>
        Object.keys(peerDependencies).map((peer) => [peer, devDependencies[peer]] as const),
      ),
  );
}

async function runJobs(project: Project, mode: "alone" | "with-peers"): Promise<void> {
  const { folder, names, scope } = project;
  copyFileSync(join(import.meta.dirname, SUBPATH_CHECKS), join(folder, SUBPATH_CHECKS));
  await run(folder, process.execPath, [
    SUBPATH_CHECKS,
    mode,
    scope,
    ...names.flatMap((name) => entriesOf(project, name)),
  ]);
}

/** Uses each example, command and subpath, with no optional peer. */
export async function useAlone(project: Project): Promise<void> {
  const { folder, names, packages } = project;
  const manifests = names.map((name) => manifestIn(join(packages, name)));
  for (const peer of peersOf(project).keys())
    assert(!existsSync(join(folder, "node_modules", peer)), `${peer} is not optional`);
  for (const name of names) await runExample(project, name);
  for (const command of manifests.flatMap(({ bin = {} }) => Object.keys(bin)))
    assert.match(await run(folder, join(folder, "node_modules/.bin", command), ["--help"]), /Example: /);
  const entries = names.flatMap((name) => entriesOf(project, name));
  const loadAll = `for (const entry of ${JSON.stringify(entries)}) { require(entry); import(entry); }`;
  await run(folder, process.execPath, [...AS_EARLY_NODE, "-e", loadAll]);
  await runJobs(project, "alone");
}

export async function useWithPeers(project: Project): Promise<void> {
  const peers = [...peersOf(project)].map(([peer, range]) => `${peer}@${range}`);
  if (peers.length === 0) return;
  await install(project, peers);
  await runJobs(project, "with-peers");
}

/** The examples and every entry's types. One program holds them all, and each file finds its own project's packages. */
export async function typeCheck(projects: readonly Project[], resolution: "nodenext" | "bundler"): Promise<void> {
  const extensions = resolution === "nodenext" ? ["mts", "cts"] : ["mts"];
  const files = projects.flatMap(({ folder, names }) =>
    names.flatMap((name) => extensions.map((extension) => join(folder, `${name}.${extension}`))),
  );
  // The examples are JavaScript, so their own parameters have no types.
  const options = "--noEmit --strict --noImplicitAny false --skipDefaultLibCheck --target es2023 --types node".split(
    " ",
  );
  await run(projects[0]?.folder ?? "", tool("tsc"), [
    ...options,
    ...["--typeRoots", join(repository, "node_modules/@types")],
    ...["--module", resolution === "nodenext" ? resolution : "esnext", "--moduleResolution", resolution],
    ...files,
  ]);
}
