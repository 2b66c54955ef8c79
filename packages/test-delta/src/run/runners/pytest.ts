import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { splitId } from "../../test-run.js";
import { after, asPath, distinct, LONGEST_SELECTION, type Runner } from "./runner.js";

const MARKS = /^(?:pytest\.ini|pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|conftest\.py|test_.*\.py|.*_test\.py)$/;
const ENVIRONMENTS = [".venv/bin/python", "venv/bin/python"];

export const pytest: Runner = {
  startIn: (words) => after(/^py\.?test(?:-3)?$/, words),
  find(cwd) {
    const folders = [cwd, join(cwd, "tests"), join(cwd, "test")].filter((folder) => existsSync(`${folder}/`));
    if (!folders.some((folder) => readdirSync(folder).some((name) => MARKS.test(name)))) return undefined;
    const own = process.env.VIRTUAL_ENV ? undefined : ENVIRONMENTS.find((python) => existsSync(join(cwd, python)));
    return [own ?? "python3", "-m", "pytest"];
  },
  modules: /\.py$/,
  replaced: ["--junitxml=", "--junit-xml=", "--rootdir="],
  choosing: ["-k=", "-x", "--exitfirst", "--maxfail=", "--lf", "--last-failed"],
  switches: ["-q", "-qq", "-v", "-vv", "-s", "-l", "-ra", "--doctest-modules"],
  // Only `xunit1` gives each test's file. Ids start at the root folder, which must be where they are given again.
  reporting: (report) => [
    ...[`--junitxml=${report}`, "--rootdir=.", "--continue-on-collection-errors"],
    ...["junit_family=xunit1", "junit_logging=all", "junit_log_passing_tests=false", `cache_dir=${report}.cache`].map(
      (setting) => `--override-ini=${setting}`,
    ),
  ],
  select: (ids) =>
    distinct(ids.join().length > LONGEST_SELECTION ? ids.map((id) => splitId(id).module) : ids).map(asPath),
  // `uv run` would point the shared environment at the copy.
  env: (_, isCopy) => ({ PYTHONDONTWRITEBYTECODE: "1", ...(isCopy && { UV_NO_SYNC: "1" }) }),
};
