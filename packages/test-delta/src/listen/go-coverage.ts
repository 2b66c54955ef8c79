// A cover profile for each Go test. `go test` builds once, and starts a script that runs the program for each.
import { writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { GO_PROFILE_ENDING, type Selection } from "./protocol.js";

/** Its arguments are the test program and its flags. The patterns are in a file beside it. */
const RUN_EACH = `at=0
while IFS= read -r pattern; do
  "$@" "-test.run=$pattern" "-test.coverprofile=\${0%.sh}-$$.$at${GO_PROFILE_ENDING}" </dev/null
  at=$((at + 1))
done <"\${0%.sh}.tests"
`;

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
  writeFileSync(`${report}.tests`, goTests.map(({ pattern }) => `${pattern}\n`).join(""));
  writeFileSync(`${report}.sh`, RUN_EACH);
  return ["-vet=off", `-coverpkg=${folders.join(",")}`, `-exec=sh ${JSON.stringify(`${report}.sh`)}`];
}
