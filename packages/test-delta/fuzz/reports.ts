import { readdirSync, readFileSync } from "node:fs";

const FOLDER = "packages/test-delta/src/fixtures/runners";

/** The texts of the sample reports whose names end so. */
export function reportsEndingIn(ending: string): string[] {
  return readdirSync(FOLDER)
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(`${FOLDER}/${name}`, "utf8"));
}
