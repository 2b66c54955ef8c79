// What git knows of the edit. It works on a copy of the index, so nothing of the user's is written.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cp, mkdir } from "node:fs/promises";
import { delimiter, join, relative, resolve } from "node:path";
import { quote } from "@kit/core";
import type { Change } from "../edit/change.js";
import { withFoldersAbove } from "../edit/project.js";
import { MAX_DIFF_LENGTH } from "../edit/read-diff.js";
import { commitOf } from "./commit-of.js";
import { environmentsIn } from "./environments.js";

export interface Location {
  readonly root: string;
  /** The current folder, from the root. */
  readonly folder: string;
}

export interface Repository extends Location {
  /** The working tree against the base, with new files. */
  readonly diff: string;
  /** Absolute. It is known also where the diff is over a limit. */
  readonly changedFiles: readonly string[];
  /** The edit starts at the base itself, as in a shallow clone. */
  readonly lacksMergeBase: boolean;
  /** The same whenever the code is. */
  readonly revision: string;
  /** The files that git's index has. */
  readonly tracked: readonly string[];
  /** Writes these files, as the base has them, under a folder. */
  readonly checkOut: (files: readonly string[], folder: string) => Promise<void>;
  /** The patch that makes these files what they are in another folder. */
  readonly patchBetween: (before: string, after: string, files: readonly string[]) => Promise<string>;
  /** The commit since the base that made this change. Undefined for one that is not committed. */
  readonly commitOf: (change: Change) => Promise<string | undefined>;
  /** The files and folders that are no part of the project. */
  readonly ignored: () => Promise<string[]>;
  /** Whether a file of the project holds the path of its root. */
  readonly namesItsRoot: () => Promise<boolean>;
}

/** Why there is no edit to read. */
export class NoEdit extends Error {}
export class UnknownBase extends Error {}

/** No part of an edit, also where `.gitignore` forgets them. */
const NEVER_EDITED = ["node_modules", ".kit", "__pycache__", ".pytest_cache"].map((name) => `--exclude=${name}`);
const SETTINGS = [
  "core.splitIndex=false",
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.bigFileThreshold=2m",
  "core.safecrlf=false",
];
/** So that the base's index has every file, also in a sparse checkout. */
const NOT_SPARSE = ["-c", "core.sparseCheckout=false", "-c", "index.sparse=false"];
const DIFF = [
  "diff",
  "--histogram",
  "--unified=0",
  "--inter-hunk-context=0",
  "--find-renames",
  "--full-index",
  "--ignore-submodules",
];
/** Whatever the user's settings. */
const PLAIN = ["--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--src-prefix=a/", "--dst-prefix=b/"];

function git(cwd: string, args: readonly string[], env: NodeJS.ProcessEnv = {}, input = ""): Promise<string> {
  const options = { cwd, env: { ...process.env, GIT_LITERAL_PATHSPECS: "1", ...env }, maxBuffer: MAX_DIFF_LENGTH };
  return new Promise((done, reject) => {
    const child = execFile(
      "git",
      [...SETTINGS.flatMap((each) => ["-c", each]), ...args],
      options,
      (error, stdout, stderr) =>
        error ? reject(new NoEdit(`git says: ${(stderr || error.message).split("\n", 1)[0]}`)) : done(stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

const listOf = (text: string): string[] => text.split("\0").filter(Boolean);

/** Outside a repository, the folder is its own root. */
export async function locationOf(cwd: string): Promise<Location> {
  const root = (await git(cwd, ["rev-parse", "--show-toplevel"]).catch(() => cwd)).replace(/\n$/, "");
  return { root, folder: relative(root, cwd) };
}

/** `reports` are files that the tests write, and so no part of the edit. */
export async function openRepository(
  cwd: string,
  base: string | undefined,
  scratch: string,
  reports: readonly string[] = [],
): Promise<Repository> {
  const paths = await git(cwd, ["rev-parse", "--show-toplevel", "--git-path", "index", "--git-path", "objects"]).catch(
    () => {
      throw new NoEdit("this folder is in no git repository, or git is not installed");
    },
  );
  const [root = "", index = "", objects = ""] = paths.split("\n").map((path) => resolve(cwd, path));
  const { tree, start, lacksMergeBase } = await startOfEdit(root, base);
  const env = {
    GIT_INDEX_FILE: join(scratch, "index"),
    GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objects.includes(delimiter) ? JSON.stringify(objects) : objects,
  };
  await mkdir(env.GIT_OBJECT_DIRECTORY);
  // Its time tells git which files it must read again.
  await cp(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
  const others = ["ls-files", "-z", "--others", "--exclude-standard", ...NEVER_EDITED];
  const tracked = listOf(await git(root, ["ls-files", "-z"], env));
  const isInstalled = environmentsIn(root, withFoldersAbove(tracked));
  const written = new Set(reports);
  const fresh = listOf(await git(root, others, env)).filter(
    (file) => !file.endsWith("/") && !isInstalled(file) && !written.has(join(root, file)),
  );
  if (fresh.length > 0)
    await git(root, ["add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"], env, fresh.join("\0"));
  const [diff, names] = await Promise.all([
    git(root, [...DIFF, ...PLAIN, tree, "--"], env),
    git(root, ["diff", "--name-only", "--no-renames", "--no-relative", "-z", tree, "--"], env),
  ]);
  return {
    root,
    folder: relative(root, cwd),
    diff,
    changedFiles: listOf(names).map((file) => join(root, file)),
    lacksMergeBase,
    tracked,
    revision: createHash("sha256").update(tree).update(diff).digest("hex").slice(0, 16),
    async checkOut(files, folder) {
      const ofBase = { ...env, GIT_INDEX_FILE: join(scratch, "base-index") };
      await git(root, [...NOT_SPARSE, "read-tree", tree], ofBase);
      await git(
        root,
        [...NOT_SPARSE, "checkout-index", "-z", "--stdin", `--prefix=${folder}/`],
        ofBase,
        files.join("\0"),
      );
    },
    async patchBetween(before, after, files) {
      const gitDir = (await git(root, ["rev-parse", "--absolute-git-dir"])).trimEnd();
      const trees: string[] = [];
      for (const from of [before, after]) {
        const own = { ...env, GIT_INDEX_FILE: join(scratch, "patch-index"), GIT_DIR: gitDir, GIT_WORK_TREE: from };
        await git(from, ["read-tree", "--empty"], own);
        await git(from, ["update-index", "--add", "--remove", "-z", "--stdin"], own, files.join("\0"));
        trees.push((await git(from, ["write-tree"], own)).trim());
      }
      const write = (...settings: string[]): Promise<string> =>
        git(root, [...settings, "diff", "--binary", "--unified=3", ...PLAIN, ...trees], env);
      const patch = await write();
      // Text in another encoding would not survive as a string.
      return patch.includes("\ufffd") ? write("-c", "core.bigFileThreshold=0") : patch;
    },
    commitOf: async (change) =>
      start === undefined ? undefined : commitOf(change, start, (args) => git(root, args, env)),
    ignored: async () =>
      listOf(await git(root, [...others, "--ignored", "--directory"], env)).map((path) => path.replace(/\/$/, "")),
    namesItsRoot: () =>
      git(root, ["grep", "--quiet", "--fixed-strings", "--word-regexp", "-I", "-e", root], env).then(
        () => true,
        () => false,
      ),
  };
}

async function startOfEdit(
  root: string,
  base: string | undefined,
): Promise<{ tree: string; start?: string; lacksMergeBase: boolean }> {
  const ask = (...args: string[]): Promise<string | undefined> =>
    git(root, args).then(
      (text) => text.trim(),
      () => undefined,
    );
  const treeOf = (name: string): Promise<string | undefined> =>
    ask("rev-parse", "--verify", "--end-of-options", `${name}^{tree}`);
  const tree = await treeOf(base ?? "HEAD");
  if (base === undefined && tree === undefined) throw new NoEdit("the repository has no commit yet");
  if (base === undefined) return { tree: tree as string, lacksMergeBase: false };
  if (tree === undefined) {
    const advice = (await treeOf(`origin/${base}`))
      ? `Try ${quote(`origin/${base}`, 80)}.`
      : "If it is a branch of the remote, git fetch it first.";
    throw new UnknownBase(`The base ${quote(base, 80)} was not found. ${advice}`);
  }
  const shared = await ask("merge-base", "--end-of-options", base, "HEAD");
  return { tree: (shared && (await treeOf(shared))) || tree, start: shared, lacksMergeBase: !shared };
}
