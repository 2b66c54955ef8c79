// Changes to what is installed. A proof shares the installed packages, so undoing these undoes nothing.
import type { Change } from "./change.js";

const LOCK_FILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|(?:yarn|uv|poetry|pdm|Pipfile|Cargo|Gemfile|composer|deno)\.lock|go\.sum|gradle\.lockfile|pylock\.toml)$/;
/** Go, Cargo, Maven and Gradle fetch what their files ask for at each run. */
const RESOLVED_AT_EACH_RUN = /(?:go\.sum|Cargo\.lock|gradle\.lockfile)$/;

const MANIFESTS: readonly { readonly file: RegExp; readonly requirement: RegExp }[] = [
  {
    file: /(?:^|\/)(?:package\.json|pnpm-workspace\.yaml)$/,
    requirement:
      /(?<![\w"-])(?!["']?(?:version|node|npm|pnpm)["']?:)["']?[@\w./-]+["']?: *(?:["'][\^~<>=]*\d|[\^~<>=]*\d+\.\d+\.|["']?(?:(?:npm|git|github|file|link|workspace|catalog)\b[:+]|(?:latest|next|beta|alpha|canary|rc)\b|\*))/,
  },
  { file: /(?:^|\/)(?:requirements|constraints)[\w/.-]*\.(?:txt|in)$/, requirement: /^\s*[^#\s]/ },
  {
    file: /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|tox\.ini|Gemfile)$/,
    requirement:
      /\w\]? ?(?:[<>~!=]=|[<>]) ?\d|^\s*(?!version|requires-python|target-version|minversion)[\w-]+ ?= ?(?:\{ ?version ?= ?)?["'][\^~<>=]*\d+\.|^\s*gem |^\s*["'][a-z][\w.[\]-]+["'],?\s*$|^(?:dependencies|install_requires) ?=/,
  },
];

/** Its lines change together, so it is one change. */
export function isLockFile(file: string): boolean {
  return LOCK_FILE.test(file);
}

export function changesInstalledPackages({ file, added, removed }: Change): boolean {
  if (isLockFile(file)) return !RESOLVED_AT_EACH_RUN.test(file);
  const requirement = MANIFESTS.find((each) => each.file.test(file))?.requirement;
  if (!requirement) return false;
  // A manifest on one line has its requirements in every change.
  const partsOf = (lines: readonly string[]): Set<string> =>
    new Set(
      lines
        .flatMap((line) => line.split(/,(?= *")/))
        .filter((part) => requirement.test(part))
        .map((part) => part.trim().replace(/,$/, "")),
    );
  const [now, before] = [partsOf(added), partsOf(removed)];
  return now.size !== before.size || [...now].some((part) => !before.has(part));
}
