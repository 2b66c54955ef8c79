// Rehearses a release of the last commit, in a clone and against a registry on loopback, and then uses it as a stranger would.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Project, setUp, typeCheck, useAlone, useWithPeers } from "./project.js";
import { startRegistry } from "./registry.js";
import { cloneTo, manifestIn, NAMES, release } from "./release.js";
import { run, together, tool } from "./run.js";
import { followScanWorkflow } from "./scan-workflow.js";
import { checkSizes } from "./sizes.js";

const scratch = mkdtempSync(join(tmpdir(), "kit-release-"));
const clone = join(scratch, "clone");
const packages = join(clone, "packages");
const tarballs = join(clone, "dist");
const folderOf = (project: string): string => join(scratch, "projects", project);
const registry = await startRegistry(scratch);
const npmrc = `@kit:registry=${registry.url}\n${registry.url.slice("http:".length)}:_authToken=rehearsal\n`;

function tell(step: string): void {
  console.log(`${Math.round(process.uptime())} s: ${step}`);
}

async function tryOut(title: string, scope: string, names: readonly string[], specifiers: string[]): Promise<Project> {
  const project = { folder: folderOf(title), scope, names, packages };
  await setUp(project, npmrc, specifiers);
  await useAlone(project);
  tell(`Installed and used ${title}`);
  return project;
}

async function fromRegistry(name: string): Promise<Project> {
  const { version, bin = {}, dependencies = {} } = manifestIn(join(packages, name));
  const project = await tryOut(name, "@kit", [name], [`@kit/${name}@${version}`]);
  const installed = join(project.folder, "node_modules");
  for (const file of ["LICENSE", "README.md"])
    assert(existsSync(join(installed, "@kit", name, file)), `@kit/${name} lacks ${file}`);
  for (const command of Object.keys(bin))
    assert.equal(await run(project.folder, join(installed, ".bin", command), ["--version"]), `${version}\n`);
  for (const [dependency, range] of Object.entries(dependencies).filter(([each]) => !each.startsWith("@kit/")))
    assert.equal(
      manifestIn(clone).dependencies?.[dependency],
      range,
      `The root needs ${dependency} too, for a git install`,
    );
  return project;
}

async function fromFrontPage(): Promise<Project> {
  const [, given = ""] =
    /^npm install (\/path\/to\/kit.*)$/m.exec(readFileSync(join(clone, "README.md"), "utf8")) ?? [];
  const files = await run(clone, "sh", ["-c", `ls ${given.replaceAll("/path/to/kit", '"$PWD"')}`]);
  return tryOut("front-page", "@kit", ["json-repair"], files.trim().split("\n"));
}

async function fromRelease(): Promise<Project[]> {
  await release(clone, registry.url, npmrc);
  tell("Versioned, built and published");
  const files = readdirSync(tarballs).map((file) => join(tarballs, file));
  const lint = async (tarball: string): Promise<void> => {
    await run(scratch, tool("publint"), ["--strict", tarball]);
    await run(scratch, tool("attw"), ["--profile", "node16", "--no-definitely-typed", tarball]);
  };
  const projects = await together([
    ...NAMES.map(fromRegistry),
    tryOut("tarballs", "@kit", NAMES, files),
    fromFrontPage(),
  ]);
  await together([...files.map(lint), followScanWorkflow(clone, folderOf("scan-workflow"))]);
  tell("Linted the tarballs, and followed the scan's guide to CI");
  return projects;
}

try {
  await cloneTo(clone);
  const fromGit = tryOut("git", "kit", NAMES, [`git+${pathToFileURL(clone)}`]);
  const projects = (await together<Project | Project[]>([fromRelease(), fromGit])).flat();
  await together([typeCheck(projects, "nodenext"), typeCheck(projects, "bundler")]);
  tell("Checked the types");
  await together(projects.map(useWithPeers));
  tell("Used the optional peers");
  checkSizes(folderOf);
  tell("The release works.");
} finally {
  registry.stop();
  rmSync(scratch, { recursive: true, force: true });
}
