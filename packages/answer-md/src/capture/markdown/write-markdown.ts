import { ok, type Result } from "@kit/core";
import type { Handle } from "hast-util-to-mdast";
import type { Root, RootContent } from "mdast";
import { type CaptureCode, refuse } from "../options.js";
import type { PageRules } from "../read-text.js";
import type { Element } from "../tree.js";
import { type Converter, loadConverter } from "./converter.js";
import { READY } from "./nodes.js";
import { plainTree } from "./plain-tree.js";

/** The converter looks for each block among all of its siblings, so it is given this many at a time. */
const BATCH = 200;

const giveReady: Handle = (_state, { data }) => (data as { mdast: RootContent }).mdast;

/** GitHub's Markdown of an element, without the controls that are `removed`. */
export function writeMarkdown(
  root: Element,
  rules: PageRules,
  removed: readonly Element[],
): Result<string, CaptureCode> {
  let converter: Converter;
  try {
    converter = loadConverter();
  } catch (error) {
    const cause = String((error as Error).message).split("\n")[0];
    return refuse(
      "no-converter",
      `Markdown needs Node 20.19 or 22.12, or later, and @kit/answer-md outside any bundle: ${cause}`,
    );
  }
  const { toMdast, toMarkdown, gfmToMarkdown, mathToMarkdown } = converter;
  try {
    const blocks = plainTree(root, rules, new Set(removed));
    const handlers = { [READY.inline]: giveReady, [READY.block]: giveReady };
    const children = Array.from({ length: Math.ceil(blocks.length / BATCH) }, (_, index) =>
      toMdast({ type: "root", children: blocks.slice(index * BATCH, (index + 1) * BATCH) }, { handlers }),
    ).flatMap((batch) => (batch as Root).children);
    const extensions = [gfmToMarkdown({ tablePipeAlign: false }), mathToMarkdown()];
    return ok(toMarkdown({ type: "root", children }, { bullet: "-", rule: "-", extensions }).replace(/\n$/, ""));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuse("too-deep", 'The answer is nested too deep for Markdown. Capture it as "text".');
  }
}
