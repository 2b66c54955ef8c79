// Before publishing: makes the links of each package's README absolute. npm's site does not resolve `../` within a
// monorepo, and an installed package lacks the pages outside it. The argument is the repository's address on GitHub.
import { readFileSync, writeFileSync } from "node:fs";
import { NAMES } from "./release.js";

/** Code comes first, so that a link inside it is passed over. */
const CODE_OR_LINK = /^ *(`{3,})[\s\S]*?^ *\1$|`[^`\n]*`|(!?)\[((?:`[^`\n]*`|[^\]`])*)\]\((?!#)([^)\s]+)\)/gm;

const [, , address] = process.argv;
for (const name of NAMES) {
  const file = `packages/${name}/README.md`;
  const absolute = (found: string, _fence: string, image: string, words: string, target?: string): string =>
    target ? `${image}[${words}](${new URL(target, `${address}/${image ? "raw" : "blob"}/HEAD/${file}`)})` : found;
  writeFileSync(file, readFileSync(file, "utf8").replace(CODE_OR_LINK, absolute));
}
