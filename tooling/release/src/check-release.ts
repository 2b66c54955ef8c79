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
/** For installs that must work before anyone publishes: this address has no packages. */
const unpublished = `@kit:registry=${registry.url}empty/registry/\n`;

function tell(step: string): void {
  console.log(`${Math.round(process.uptime())} s: ${step}`);
}

async function tryOut(
  title: string,
  scope: string,
  names: readonly string[],
  specifiers: string[],
  settings = unpublished,
): Promise<Project> {
  const project = { folder: folderOf(title), scope, names, packages };
  await setUp(project, settings, specifiers);
  await useAlone(project);
  tell(`Installed and used ${title}`);
  return project;
}

async function fromRegistry(name: string): Promise<Project> {
  const { version, bin = {}, dependencies = {} } = manifestIn(join(packages, name));
  const project = await tryOut(name, "@kit", [name], [`@kit/${name}@${version}`], npmrc);
  const installed = join(project.folder, "node_modules");
  for (const file of ["LICENSE", "README.md"])
    assert(existsSync(join(installed, "@kit", name, file)), `@kit/${name} lacks ${file}`);
  const readme = readFileSync(join(installed, "@kit", name, "README.md"), "utf8");
  assert.match(readme, /\]\(https:\/\/github\.com\/example\/kit\/blob\/HEAD\/README\.md#install\)/);
  assert.doesNotMatch(readme, /\]\((?:\.\.|docs)\//);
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

/** The front page's line that starts so, with the clone's path. */
function frontPageLine(start: string): string {
  const lines = readFileSync(join(clone, "README.md"), "utf8").split("\n");
  const line = lines.find((each) => each.startsWith(start) && each.includes("/path/to/kit"));
  assert(line, `The front page has no line with ${start}`);
  return line.replaceAll("/path/to/kit", `'${clone}'`);
}

async function fromFrontPage(): Promise<Project> {
  const files = await run(scratch, "sh", ["-c", frontPageLine("npm install").replace("npm install", "ls")]);
  return tryOut("front-page", "@kit", ["json-repair"], files.trim().split("\n"));
}

async function fromRelease(): Promise<Project[]> {
  await run(scratch, "sh", ["-c", frontPageLine("npm run")]);
  await release(clone, registry.url, npmrc);
  tell("Packed, versioned, built and published");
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
  await together([...files.map(lint), followScanWorkflow(clone, folderOf("scan-workflow"), unpublished)]);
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
