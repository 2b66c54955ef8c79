// What the listeners for JavaScript share.
import { delimiter } from "node:path";
import { announce, insideRunner, type Launch, requirementOf, type Selection, selectionIn } from "./protocol.js";
import { type Recorder, startRecording } from "./v8-coverage.js";

export interface NodeProcess {
  readonly selection: () => Selection | undefined;
  readonly folder: string;
  /** Starts to record coverage, if this run is for that. */
  readonly recorder: () => Recorder | undefined;
  /** This process is a runner. */
  readonly claim: () => void;
  /** Gives the path for the report. By default, the launch is this process as it was started. */
  readonly announce: (launch: Pick<Launch, "runner" | "options"> & Partial<Launch>) => string;
}

export function thisProcess(folder: string): NodeProcess {
  const cwd = process.cwd();
  const start = {
    words: [process.execPath, ...process.execArgv, ...process.argv.slice(1)],
    cwd,
    root: cwd,
    env: { ...process.env },
  };
  return {
    folder,
    recorder(): Recorder | undefined {
      const watched = selectionIn(folder)?.watched;
      return watched && startRecording(folder, watched);
    },
    selection: () => selectionIn(folder),
    claim(): void {
      const { env } = process;
      env[insideRunner(folder)] = "1";
      // Its tests get the user's own environment back, and what they start loads nothing of Kit's.
      const set = (name: string, value: string): unknown =>
        value ? Object.assign(env, { [name]: value }) : delete env[name];
      for (const name of ["PATH", "PYTHONPATH"])
        set(
          name,
          (env[name] ?? "")
            .split(delimiter)
            .filter((each) => !each.startsWith(folder))
            .join(delimiter),
        );
      set("NODE_OPTIONS", (env.NODE_OPTIONS ?? "").replace(requirementOf(folder), "").trim());
    },
    announce: (launch) => announce(folder, { ...start, ...launch }),
  };
}
