// The converter is loaded on first use, so those who capture text never pay for it, in time or in a bundle.
import type { toMdast } from "hast-util-to-mdast";
import type { gfmToMarkdown } from "mdast-util-gfm";
import type { mathToMarkdown } from "mdast-util-math";
import type { toMarkdown } from "mdast-util-to-markdown";

export interface Converter {
  readonly toMdast: typeof toMdast;
  readonly toMarkdown: typeof toMarkdown;
  readonly gfmToMarkdown: typeof gfmToMarkdown;
  readonly mathToMarkdown: typeof mathToMarkdown;
}

const PACKAGES = ["hast-util-to-mdast", "mdast-util-to-markdown", "mdast-util-gfm", "mdast-util-math"];

let loaded: Converter | undefined;

/** A capture is synchronous, so this needs a Node that can `require` ES modules. Throws where there is none. */
export function loadConverter(): Converter {
  loaded ??= Object.assign(
    {},
    ...PACKAGES.map(process.getBuiltinModule("module").createRequire(import.meta.url)),
  ) as Converter;
  return loaded;
}
