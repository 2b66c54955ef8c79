// Sets up the listeners' folder, and the environment that leads each runner to it.
import { accessSync, constants, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { quote } from "shell-quote";
import {
  insideRunner,
  PRELOAD_FILE,
  RECORDER_FILE,
  REPORTS_FOLDER,
  requirementOf,
  SELECTION_FILE,
  type Selection,
  standInFolder,
} from "../listen/protocol.js";

export interface Listening {
  /** Holds the launches and reports of the last run. */
  readonly reports: string;
  /** The user's environment with the listeners in it. */
  readonly around: (env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv;
  /** Before each run. */
  readonly reset: (selection: Selection | undefined) => void;
}

const programOf = (name: string): URL => new URL(`./${name}`, import.meta.url);
/** A plugin that is found this way may be missing, where one in `PYTEST_PLUGINS` would stop pytest. */
const PYTHON_PACKAGE = {
  METADATA: "Metadata-Version: 2.1\nName: kit-listener\nVersion: 0\n",
  "entry_points.txt": "[pytest11]\nkit_listener = kit_listener\n[tox]\nkit_listener = kit_listener\n",
};

const WITHOUT_AUTOLOAD = `[ -z "$PYTEST_DISABLE_PLUGIN_AUTOLOAD" ] || export PYTEST_PLUGINS="kit_listener\${PYTEST_PLUGINS:+,$PYTEST_PLUGINS}"`;

export function isOnPath(program: string, path: string = process.env.PATH ?? ""): boolean {
  return path.split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

export function startListening(scratch: string): Listening {
  const folder = join(scratch, "listen");
  const [reports, python, preload] = [REPORTS_FOLDER, "python", PRELOAD_FILE].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  const metadata = join(python, "kit_listener-0.dist-info");
  mkdirSync(metadata, { recursive: true });
  for (const [name, text] of Object.entries(PYTHON_PACKAGE)) writeFileSync(join(metadata, name), text);
  writeFileSync(join(python, "kit_listener.py"), withoutFile(readFileSync(programOf("kit_listener.py"), "utf8")));
  copyFileSync(programOf(PRELOAD_FILE), preload);
  copyFileSync(programOf(RECORDER_FILE), join(folder, RECORDER_FILE));
  copyFileSync(programOf("stand-in.js"), join(folder, "stand-in.mjs"));
  const requirement = requirementOf(folder);

  // A script may set a variable anew, as in `PYTHONPATH=src pytest`. A stand-in puts the listener back.
  const families = {
    node: { programs: ["node"], step: adding("NODE_OPTIONS", requirement, `${quote([requirement])}" $NODE_OPTIONS"`) },
    python: {
      programs: ["python", "python3", "pytest", "uv"],
      step: `${adding("PYTHONPATH", python, `"\${PYTHONPATH:+$PYTHONPATH:}"${quote([python])}`)}\n${WITHOUT_AUTOLOAD}`,
    },
    native: {
      programs: ["go", "cargo"],
      step: `case "$${insideRunner(folder)} $* " in 1*) ;; *" test "* | *" t "* | *" nextest "*)
  exec ${quote([process.execPath, join(folder, "stand-in.mjs"), folder])} "\${0##*/}" "$@"
esac`,
    },
  };
  const standIns = Object.entries(families).map(([family, { programs, step }]) => {
    const own = standInFolder(folder, family);
    mkdirSync(own);
    for (const program of programs.filter((each) => isOnPath(each)))
      writeFileSync(join(own, program), standIn(own, step), { mode: 0o755 });
    return own;
  });

  return {
    reports,
    around: (env) => ({
      ...env,
      PATH: [...standIns, env.PATH].join(delimiter),
      NODE_OPTIONS: [requirement, env.NODE_OPTIONS].filter(Boolean).join(" "),
      PYTHONPATH: [env.PYTHONPATH, python].filter(Boolean).join(delimiter),
    }),
    reset(selection): void {
      rmSync(reports, { recursive: true, force: true });
      mkdirSync(reports);
      if (selection) writeFileSync(join(folder, SELECTION_FILE), JSON.stringify(selection));
      else rmSync(join(folder, SELECTION_FILE), { force: true });
    },
  };
}

/** Python code that has no file is no part of the user's coverage. */
function withoutFile(source: string): string {
  return `exec(compile(${JSON.stringify(source)}, "<kit-listener>", "exec"))\n`;
}

function adding(variable: string, part: string, value: string): string {
  return `case "$${variable}" in *${quote([part])}*) ;; *) ${variable}=${value}; export ${variable} ;; esac`;
}

/** It takes itself off the path, since a version manager's shim would look there and find it again. */
function standIn(own: string, step: string): string {
  return `#!/bin/sh
kit_rest="$PATH:"; PATH=
while [ -n "$kit_rest" ]; do
  [ "\${kit_rest%%:*}" = ${quote([own])} ] || PATH="\${PATH:+$PATH:}\${kit_rest%%:*}"
  kit_rest="\${kit_rest#*:}"
done
${step}
exec "\${0##*/}" "$@"
`;
}
