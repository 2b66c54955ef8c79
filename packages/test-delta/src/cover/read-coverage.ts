// What the listeners wrote in a run for coverage. Tests can disturb that, so a line that makes no sense is left out.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "@kit/core";
import { append } from "../append.js";
import { COVERAGE_ENDING, type Covered, GO_PROFILE_ENDING, type Watched } from "../listen/protocol.js";
import { goTestsOf } from "../run/selection.js";

/** `shop/cart.go:3.21,5.2 1 1`: a block from line 3 to 5, with one statement, which ran. */
const GO_BLOCK = /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ [1-9]\d*$/;

function filesIn(folder: string, ending: string): [name: string, lines: string[]][] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .map((name) => [name, readFileSync(join(folder, name), "utf8").split("\n")]);
}

function coveredOf(line: string): Covered[] {
  try {
    const covered = JSON.parse(line);
    return isRecord(covered.lines) && Array.isArray(covered.opened) ? [covered] : [];
  } catch {
    return [];
  }
}

export function coveredIn(folder: string): Covered[] {
  return filesIn(folder, COVERAGE_ENDING).flatMap(([, lines]) => lines.flatMap(coveredOf));
}

/** `pathOf` gives the file that a profile names by its package. */
export function goProfilesIn(
  folder: string,
  ids: readonly string[],
  watched: Watched,
  pathOf: (file: string) => string,
): Covered[] {
  const tests = goTestsOf(ids);
  return filesIn(folder, GO_PROFILE_ENDING).flatMap(([name, blocks]) => {
    const lines = new Map<string, number[]>();
    for (const block of blocks) {
      const [, file, from, to] = GO_BLOCK.exec(block) ?? [];
      if (file === undefined) continue;
      const path = pathOf(file);
      for (const line of watched[path] ?? []) if (line >= Number(from) && line <= Number(to)) append(lines, path, line);
    }
    const test = tests[Number(name.split(".").at(-2))]?.id;
    return test === undefined ? [] : { test, lines: Object.fromEntries(lines), opened: [] };
  });
}
