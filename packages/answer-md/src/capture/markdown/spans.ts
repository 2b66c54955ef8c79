// Code, formulas and images, as ready Markdown.
import { fenceFor } from "@kit/core";
import type { Element } from "../tree.js";
import { escapeText, longerRun, spanOf, targetOf } from "./escapes.js";
import { type Node, ready } from "./nodes.js";

export function inlineCode(value: string, isInCell: boolean): Node[] {
  const line = value.replaceAll("\n", " ");
  if (!line) return [];
  // In a cell, `\|` between backticks is a bare `|`, and readers differ on `\\|`.
  if (isInCell && line.includes("\\|"))
    return [ready("inline", `<code>${escapeText(line, { isInCell, isInLink: true })}</code>`)];
  return [ready("inline", spanOf(isInCell ? line.replaceAll("|", "\\|") : line, "`"))];
}

export function fencedCode({ value, language = "" }: { value: string; language?: string }): Node {
  const fence = fenceFor(value);
  return ready("block", `${fence}${language.replaceAll("`", "")}\n${value && `${value}\n`}${fence}`);
}

export function displayedTex(value: string): Node {
  const fence = longerRun(value, "$", 2);
  return ready("block", `${fence}\n${value}\n${fence}`);
}

/** In a cell, TeX's own `\|` is written by its other name. */
export function inlineTex(value: string, isInCell: boolean): Node {
  const line = value.replace(/\r?\n/g, " ");
  return ready(
    "inline",
    spanOf(isInCell ? line.replace(/\\?\|/g, (bar) => (bar === "|" ? "\\|" : "\\Vert{}")) : line, "$"),
  );
}

export function image({ attribs: { src = "", alt = "", title } }: Element, isInCell: boolean): Node {
  return ready(
    "inline",
    `![${escapeText(alt.replace(/\s+/g, " "), { isInCell, isInLink: true })}]${targetOf(src, title)}`,
  );
}
