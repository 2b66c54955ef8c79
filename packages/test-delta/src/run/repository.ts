// What git knows of the edit. It works on a copy of the index, so nothing of the user's is written.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cp, mkdir } from "node:fs/promises";
import { delimiter, join, relative, resolve } from "node:path";
import { withFoldersAbove } from "../edit/project.js";
import { MAX_DIFF_LENGTH } from "../edit/read-diff.js";
import { environmentsIn } from "./environments.js";

export interface Location {
  readonly root: string;
  /** The current folder, from the root. */
  readonly folder: string;
}

export interface Repository extends Location {
  /** The working tree against the base, with new files. */
  readonly diff: string;
  /** The same whenever the code is. */
  readonly revision: string;
  /** The files that git's index has. */
  readonly tracked: readonly string[];
  /** Writes these files, as the base has them, under a folder. */
  readonly checkOut: (files: readonly string[], folder: string) => Promise<void>;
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
const DIFF = ["diff", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--full-index", "--ignore-submodules"];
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

/** `report` is a file that the tests write, and so no part of the edit. */
export async function openRepository(
  cwd: string,
  base: string | undefined,
  scratch: string,
  report?: string,
): Promise<Repository> {
  const paths = await git(cwd, ["rev-parse", "--show-toplevel", "--git-path", "index", "--git-path", "objects"]).catch(
    () => {
      throw new NoEdit("this folder is in no git repository, or git is not installed");
    },
  );
  const [root = "", index = "", objects = ""] = paths.split("\n").map((path) => resolve(cwd, path));
  const tree = await git(root, ["rev-parse", "--verify", "--end-of-options", `${base ?? "HEAD"}^{tree}`]).then(
    (text) => text.trim(),
    () => {
      throw base === undefined ? new NoEdit("the repository has no commit yet") : new UnknownBase(base);
    },
  );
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
  const fresh = listOf(await git(root, others, env)).filter(
    (file) => !file.endsWith("/") && !isInstalled(file) && (!report || join(root, file) !== resolve(cwd, report)),
  );
  if (fresh.length > 0)
    await git(root, ["add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"], env, fresh.join("\0"));
  const diff = await git(root, [...DIFF, ...PLAIN, tree, "--"], env);
  return {
    root,
    folder: relative(root, cwd),
    diff,
    tracked,
    revision: createHash("sha256").update(tree).update(diff).digest("hex").slice(0, 16),
    async checkOut(files, folder) {
      const ofBase = { ...env, GIT_INDEX_FILE: join(scratch, "base-index") };
      await git(root, ["read-tree", tree], ofBase);
      await git(
        root,
        ["checkout-index", "-z", "--stdin", "--ignore-skip-worktree-bits", `--prefix=${folder}/`],
        ofBase,
        files.join("\0"),
      );
    },
    ignored: async () =>
      listOf(await git(root, [...others, "--ignored", "--directory"], env)).map((path) => path.replace(/\/$/, "")),
    namesItsRoot: () =>
      git(root, ["grep", "--quiet", "--fixed-strings", "-I", "-e", `${root}/`], env).then(
        () => true,
        () => false,
      ),
  };
}
