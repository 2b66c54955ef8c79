// Model-written programs whose faulty lines end with `// BAD rule`. One with `// EITHER` may be reported or not.
import { readdirSync, readFileSync } from "node:fs";

export interface Program {
  readonly name: string;
  readonly rules: "optee" | "c";
  readonly text: string;
}

export const PROGRAMS_FOLDER: URL = new URL("../fixtures/programs/", import.meta.url);

export const PROGRAMS: readonly Program[] = readdirSync(PROGRAMS_FOLDER).map((name) => ({
  name,
  rules: name.startsWith("optee") ? "optee" : "c",
  text: readFileSync(new URL(name, PROGRAMS_FOLDER), "utf8"),
}));

export function linesMarked(text: string, mark: "BAD" | "EITHER"): { line: number; rule: string }[] {
  return text.split("\n").flatMap((line, index) => {
    const found = new RegExp(`// ${mark} ?(\\w*)`).exec(line);
    return found ? { line: index + 1, rule: found[1] ?? "" } : [];
  });
}
