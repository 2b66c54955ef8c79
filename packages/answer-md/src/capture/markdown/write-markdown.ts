import { ok, type Result } from "@kit/core";
import { type CaptureCode, refuse } from "../options.js";
import type { PageRules } from "../read-text.js";
import type { Element } from "../tree.js";
import { writeBlocks } from "./blocks.js";
import { plainTree } from "./plain-tree.js";

/** GitHub's Markdown of an element, without the controls that are `removed`. */
export function writeMarkdown(
  root: Element,
  rules: PageRules,
  removed: readonly Element[],
): Result<string, CaptureCode> {
  try {
    return ok(writeBlocks(plainTree(root, rules, new Set(removed))));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuse("too-deep", 'The answer is nested too deep for Markdown. Capture it as "text".');
  }
}
