// The steps of the release workflow, in a clone of the last commit.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository, run } from "./run.js";

export interface Manifest {
  readonly version: string;
  readonly exports: Record<string, unknown>;
  readonly bin?: Record<string, string>;
  readonly dependencies?: Record<string, string>;
  readonly devDependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
}

export const NAMES: readonly string[] = readdirSync(join(repository, "packages"));

export function manifestIn(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

export async function cloneTo(clone: string): Promise<void> {
  await run(repository, "git", ["clone", "--quiet", repository, clone]);
  await run(clone, "git", ["checkout", "--quiet", "-B", "main"]);
}

/** Sets new versions, builds, and publishes to the registry that `npmrc` names. The clone must be set up. */
export async function release(clone: string, url: string, npmrc: string): Promise<void> {
  const script = (...args: string[]): Promise<string> => run(clone, "npm", ["run", "-s", ...args]);
  writeFileSync(
    join(clone, ".changeset/rehearsal.md"),
    `---\n${NAMES.map((name) => `"@kit/${name}": patch\n`).join("")}---\n\nRehearsal.\n`,
  );
  await script("version-packages");
  writeFileSync(join(clone, ".npmrc"), npmrc);
  // Every way that a tool can choose a registry names the one on loopback.
  const onlyLoopback = {
    npm_config_registry: url,
    "npm_config_@kit:registry": url,
    npm_config_userconfig: join(clone, ".npmrc"),
  };
  const pathWithPnpm = (await script("pnpm", "--", "exec", "node", "-p", "process.env.PATH")).trim();
  await run(clone, "bash", [".ci/publish", "--no-git-tag"], {
    ...onlyLoopback,
    PATH: pathWithPnpm,
    GITHUB_REPOSITORY: "example/kit",
  });
}
