// A cover profile for each Go test. `go test` builds once, and starts a script that runs the program for each.
import { writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { GO_PROFILE_ENDING, type Selection } from "./protocol.js";

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** The flags to add. A profile's name has the place of its test in `goTests`, and differs for each package. */
export function goCoverageFlags(
  report: string,
  { watched = {}, goTests }: Selection,
  root: string,
  isOwn: (folder: string) => boolean,
): string[] {
  const files = Object.keys(watched).filter((file) => file.endsWith(".go") && !file.endsWith("_test.go"));
  const folders = [...new Set(files.map(dirname))].filter(isOwn).map((folder) => `./${relative(root, folder)}`);
  if (folders.length === 0) return [];
  const runs = goTests.map(
    ({ pattern }, i) =>
      `"$@" ${quoted(`-test.run=${pattern}`)} ${quoted(`-test.coverprofile=${report}-`)}$$.${i}${GO_PROFILE_ENDING}`,
  );
  writeFileSync(`${report}.sh`, `${runs.join("\n")}\nexit 0\n`);
  return ["-vet=off", `-coverpkg=${folders.join(",")}`, `-exec=sh ${quoted(`${report}.sh`)}`];
}
