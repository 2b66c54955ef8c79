// A command as it must be to run in the copy.
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { isInside } from "@tooling/command";
import { NO_TASK_CACHE, type Step } from "../run/run-once.js";

interface Places {
  readonly root: string;
  readonly copy: string;
  readonly pythonRoots: readonly string[];
  readonly scratch: string;
}

export interface Mover {
  /** A path into the project becomes one into the copy, in an argument or a variable. */
  readonly path: (text: string) => string;
  readonly step: (step: Step) => Step;
}

/** An argument may be a whole script, as for `sh -c`. */
const STARTS_PATH = /(?:^|[=:\s"']|file:\/\/)$/;
const ENDS_PATH = /^(?:$|[/:\s"';&|)])/;

export function moverOf({ root, copy, pythonRoots, scratch }: Places): Mover {
  const path = (text: string): string =>
    text
      .split(root)
      .reduce((before, after) => before + (ENDS_PATH.test(after) && STARTS_PATH.test(before) ? copy : root) + after);
  const ofCopy = {
    ...NO_TASK_CACHE,
    // A file that is undone within a second may look unchanged to Python.
    PYTHONDONTWRITEBYTECODE: "1",
    // These would make the shared packages fit the copy.
    UV_NO_SYNC: "1",
    pnpm_config_verify_deps_before_run: "false",
    CARGO_TARGET_DIR: join(scratch, "target"),
  };

  function step({ words, cwd, env, ...rest }: Step): Step {
    /** A relative path out of the project would lead nowhere from the copy. */
    const word = (text: string): string =>
      text.startsWith("../") && !isInside(root, resolve(cwd, text)) ? resolve(cwd, text) : path(text);
    /** The copy lacks caches such as `.tox`, and the programs in them. */
    const program = (text: string): string =>
      text.includes("/") && existsSync(resolve(cwd, text)) && !existsSync(resolve(path(cwd), word(text)))
        ? resolve(cwd, text)
        : word(text);
    const moved = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && path(value)]));
    const PYTHONPATH = [...pythonRoots, moved.PYTHONPATH].filter(Boolean).join(delimiter);
    return {
      ...rest,
      words: words.map((text, i) => (i < 2 ? program(text) : word(text))),
      cwd: path(cwd),
      env: { ...moved, ...ofCopy, PYTHONPATH },
    };
  }
  return { path, step };
}
