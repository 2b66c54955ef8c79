import { readdirSync, readFileSync } from "node:fs";
import type { Target } from "@tooling/fuzz";
import { indexProgram } from "../src/program/program.js";
import { frozen } from "../src/program/sources.js";
import { loadGrammar } from "../src/scan/parse/grammar.js";
import { readProgram } from "../src/scan/parse/read-program.js";

const PROGRAMS = "packages/taint-parser/src/fixtures/programs";

export const target: Target = {
  seeds: readdirSync(PROGRAMS).map((name) => readFileSync(`${PROGRAMS}/${name}`, "utf8")),
  async check(text) {
    const sources = frozen(() => text);
    readProgram(indexProgram(sources, ["a.c"]), await loadGrammar(), () => false);
  },
};
