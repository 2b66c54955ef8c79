// Rehearses a release of the last commit, in a clone and against a registry on loopback, and then uses it as a stranger would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { printTable } from "@tooling/bench";
import { readmeExamples } from "@tooling/testing/readme";
import { buildSync } from "esbuild";
import { startRegistry } from "./registry.js";

interface Manifest {
  readonly version: string;
  readonly exports: Record<string, unknown>;
  readonly bin?: Record<string, string>;
  readonly dependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
}

const repository = resolve(import.meta.dirname, "../../..");
const scratch = mkdtempSync(join(tmpdir(), "kit-release-"));
const clone = join(scratch, "clone");
const tarballs = join(scratch, "tarballs");
const names = readdirSync(join(repository, "packages"));
const manifestOf = (folder: string): Manifest => JSON.parse(readFileSync(join(clone, folder, "package.json"), "utf8"));
const tool = (name: string): string =>
  join(name === "tsc" ? repository : resolve(import.meta.dirname, ".."), "node_modules/.bin", name);

function run(cwd: string, command: string, args: readonly string[], env: Record<string, string> = {}): string {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: "utf8",
    env: { ...process.env, FORCE_COLOR: "0", ...env },
  });
  assert.equal(status, 0, `${command} ${args.join(" ")} failed in ${cwd}:\n${stdout}\n${stderr}`);
  return stdout;
}

function newProject(name: string, npmrc: string, ...specifiers: string[]): string {
  console.log(`Installing ${name}`);
  const project = join(scratch, "projects", name);
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{"private":true}');
  writeFileSync(join(project, ".npmrc"), npmrc);
  run(project, "npm", ["install", "--no-audit", "--no-fund", ...specifiers]);
  return project;
}

/** Runs a README's first example by `import` and by `require`, and the package's command. */
function use(project: string, folder: string, scope: "@kit" | "kit"): void {
  // It is also run as CommonJS.
  const example = readmeExamples(join(clone, folder)).find(({ code }) => !/\bawait\b/.test(code));
  assert(example, `${folder} has no example`);
  const code = example.code.replaceAll('"@kit/', `"${scope}/`);
  writeFileSync(join(project, "example.mjs"), code);
  writeFileSync(
    join(project, "example.cjs"),
    code.replace(/^import (\{.*\}) from (".*");/gm, "const $1 = require($2);"),
  );
  // Early releases of Node 20 cannot require an ES module.
  const strict = process.allowedNodeEnvironmentFlags.has("--experimental-require-module")
    ? ["--no-experimental-require-module"]
    : [];
  for (const file of ["example.mjs", "example.cjs"])
    assert.equal(run(project, process.execPath, [...strict, file]), example.output);
  const { exports, bin = {} } = manifestOf(folder);
  const entries = Object.keys(exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => folder.replace("packages", scope) + subpath.slice(1));
  run(project, process.execPath, [
    ...strict,
    "-e",
    `for (const entry of ${JSON.stringify(entries)}) { require(entry); import(entry); }`,
  ]);
  for (const command of Object.keys(bin))
    assert.match(run(project, "npx", ["--no", "--", command, "--help"]), /Example: /);
}

function typeCheck(project: string): void {
  writeFileSync(join(project, "example.mts"), readFileSync(join(project, "example.mjs")));
  writeFileSync(join(project, "example.cts"), readFileSync(join(project, "example.mjs")));
  // The examples are JavaScript, so their own parameters have no types.
  const options = [
    "--noEmit",
    "--strict",
    "--noImplicitAny",
    "false",
    "--target",
    "es2023",
    "--types",
    "node",
    "--typeRoots",
    join(repository, "node_modules/@types"),
  ];
  run(project, tool("tsc"), [...options, "--module", "nodenext", "example.mts", "example.cts"]);
  run(project, tool("tsc"), [...options, "--module", "esnext", "--moduleResolution", "bundler", "example.mts"]);
}

/** Bundling for a browser fails on any `node:` import. */
function browserSize(project: string, contents: string, external: string[] = []): number {
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: project },
    bundle: true,
    external,
    minify: true,
    platform: "browser",
    format: "esm",
    write: false,
  });
  return Number((gzipSync(outputFiles[0]?.contents ?? "").length / 1000).toFixed(1));
}

const registry = await startRegistry(scratch);
try {
  const npmrc = `@kit:registry=${registry.url}\n${registry.url.slice("http:".length)}:_authToken=rehearsal\n`;
  run(scratch, "git", ["clone", "--quiet", repository, clone]);
  run(clone, "git", ["checkout", "--quiet", "-B", "main"]);
  console.log("Versioning, building and publishing");
  run(clone, "npm", ["run", "-s", "setup"]);
  writeFileSync(
    join(clone, ".changeset/rehearsal.md"),
    `---\n${names.map((name) => `"@kit/${name}": patch\n`).join("")}---\n\nRehearsal.\n`,
  );
  run(clone, "npm", ["run", "-s", "version-packages"]);
  run(clone, "npm", ["run", "-s", "build"]);
  writeFileSync(join(clone, ".npmrc"), npmrc);
  // Every way that a tool can choose a registry names the one on loopback.
  const onlyLoopback = {
    npm_config_registry: registry.url,
    "npm_config_@kit:registry": registry.url,
    npm_config_userconfig: join(clone, ".npmrc"),
  };
  const pathWithPnpm = run(clone, "npm", ["run", "-s", "pnpm", "--", "exec", "node", "-p", "process.env.PATH"]).trim();
  run(clone, join(clone, "node_modules/.bin/changeset"), ["publish", "--no-git-tag"], {
    ...onlyLoopback,
    PATH: pathWithPnpm,
  });
  run(clone, "npm", ["run", "-s", "pnpm", "--", "--filter", "./packages/*", "pack", "--pack-destination", tarballs]);

  const sizes = names.map((name) => {
    const folder = `packages/${name}`;
    const { version, bin = {}, dependencies = {}, peerDependencies = {} } = manifestOf(folder);
    const project = newProject(name, npmrc, `@kit/${name}@${version}`);
    for (const peer of Object.keys(peerDependencies))
      assert(!existsSync(join(project, "node_modules", peer)), `${peer} is not optional`);
    for (const file of ["LICENSE", "README.md"])
      assert(existsSync(join(project, "node_modules/@kit", name, file)), `@kit/${name} lacks ${file}`);
    for (const [dependency, range] of Object.entries(dependencies)) {
      if (!dependency.startsWith("@kit/"))
        assert.equal(
          manifestOf(".").dependencies?.[dependency],
          range,
          `The root needs ${dependency} too, for a git install`,
        );
    }
    use(project, folder, "@kit");
    for (const command of Object.keys(bin))
      assert.equal(run(project, "npx", ["--no", "--", command, "--version"]), `${version}\n`);
    typeCheck(project);
    const tarball = join(tarballs, `kit-${name}-${version}.tgz`);
    run(scratch, tool("publint"), ["--strict", tarball]);
    run(scratch, tool("attw"), ["--profile", "node16", "--no-definitely-typed", tarball]);
    return { Entry: `@kit/${name}`, KB: browserSize(project, `export * from "@kit/${name}";`) };
  });
  const repair = browserSize(
    join(scratch, "projects/json-repair"),
    'export { repairJson, extractJson } from "@kit/json-repair";',
  );
  const fitAdds = (names: string): number => {
    const main = 'export * from "@kit/json-repair";';
    const sizeOf = (code: string): number =>
      browserSize(join(scratch, "projects/json-repair"), code, ["@cfworker/json-schema"]);
    return Number((sizeOf(`${main} export ${names} from "@kit/json-repair/fit";`) - sizeOf(main)).toFixed(1));
  };
  const [fitting, allOfFit] = [fitAdds("{ fitJson, fitValue }"), fitAdds("*")];
  printTable("Bundled for a browser, minified and gzipped", [
    ...sizes,
    { Entry: "repairJson and extractJson alone", KB: repair },
    { Entry: "What fitJson and fitValue add, without the JSON Schema validator", KB: fitting },
    { Entry: "What all of /fit adds, without it", KB: allOfFit },
  ]);
  assert(repair < 30, "repairJson and extractJson have grown past 30 KB");
  assert(fitting <= 12, "fitJson and fitValue add more than 12 KB");

  const packed = newProject("tarballs", npmrc, ...readdirSync(tarballs).map((file) => join(tarballs, file)));
  const fromGit = newProject("git", npmrc, `git+${pathToFileURL(clone)}`);
  for (const name of names) {
    use(packed, `packages/${name}`, "@kit");
    use(fromGit, `packages/${name}`, "kit");
  }
  typeCheck(fromGit);
  console.log("The release works.");
} finally {
  registry.stop();
  rmSync(scratch, { recursive: true, force: true });
}
