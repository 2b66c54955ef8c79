// Loaded into each Node that the user's command starts. Kit copies it into the listeners' folder.
import { realpathSync } from "node:fs";
import Module from "node:module";
import { delimiter } from "node:path";
import { isMainThread } from "node:worker_threads";
import { JEST_CIRCUS, JEST_CORE, listenToJest, recordInJest } from "../listen/jest.js";
import { listenToMocha, MOCHA_CLASS } from "../listen/mocha.js";
import { thisProcess } from "../listen/node-process.js";
import { listenToNodeTest } from "../listen/node-test.js";
import { insideRunner, standInFolder } from "../listen/protocol.js";
import { listenToVitest, VITEST_PROGRAM } from "../listen/vitest.js";

function listen(folder: string): void {
  // The stand-in has taken itself off the path, and a script below may set NODE_OPTIONS anew.
  const { PATH = "" } = process.env;
  const standIn = standInFolder(folder, "node");
  if (!PATH.split(delimiter).includes(standIn)) process.env.PATH = standIn + delimiter + PATH;

  const node = thisProcess(folder);
  const program = realPathOf(process.argv[1] ?? "");
  if (VITEST_PROGRAM.test(program)) {
    listenToVitest(program, node);
    return;
  }
  listenToNodeTest(node);
  const prototype = Module.prototype as Module & { load(file: string): void };
  const { load } = prototype;
  let [isJest, hasCircus] = [false, false];
  prototype.load = function (file): void {
    load.call(this, file);
    if (isJest && JEST_CIRCUS.test(file) && !hasCircus) {
      hasCircus = true;
      this.exports = recordInJest(this.exports, node);
    }
    if (process.env[insideRunner(folder)]) return;
    isJest ||= JEST_CORE.test(file);
    if (JEST_CORE.test(file)) this.exports = listenToJest(this.exports, file, node);
    else if (MOCHA_CLASS.test(file)) listenToMocha(this.exports, node);
  };
}

function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

if (isMainThread && !process.env[insideRunner(__dirname)]) listen(__dirname);
