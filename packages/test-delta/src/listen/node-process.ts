// What the listeners for JavaScript share.
import { announce, insideRunner, type Launch, type Selection, selectionIn } from "./protocol.js";

export interface NodeProcess {
  readonly selection: () => Selection | undefined;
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
    selection: () => selectionIn(folder),
    claim(): void {
      process.env[insideRunner(folder)] = "1";
    },
    announce: (launch) => announce(folder, { ...start, ...launch }),
  };
}
