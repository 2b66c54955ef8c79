// The nodes of the tree that the converter is given, and the runs of text between its blocks.
import type { ElementContent, Properties } from "hast";
import type { RootContent } from "mdast";

/** Tags that stand for a ready piece of Markdown, which is in their `data`. */
export const READY = { inline: "var", block: "pre" } as const;

const BLOCK_TAGS: ReadonlySet<string> = new Set(
  "p h1 h2 h3 h4 h5 h6 blockquote hr ul ol li table tr td th div pre".split(" "),
);

export const text = (value: string): ElementContent => ({ type: "text", value });
export const tag = (tagName: string, children: ElementContent[] = [], properties: Properties = {}): ElementContent => ({
  type: "element",
  tagName,
  properties,
  children,
});
// The letter keeps the spaces around it from being collapsed.
export const ready = (kind: keyof typeof READY, mdast: RootContent): ElementContent => ({
  ...tag(READY[kind], [text("x")]),
  data: { mdast } as object,
});
export const html = (kind: keyof typeof READY, value: string): ElementContent => ready(kind, { type: "html", value });
export const isBlock = (node: ElementContent): boolean => node.type === "element" && BLOCK_TAGS.has(node.tagName);
export const isBlank = (node: ElementContent): boolean => node.type === "text" && !/[^ \t\r\n\f]/.test(node.value);
/** Between the lines of a cell. */
export const LINE_END: ElementContent = html("inline", "<br>");

/** Splits into blocks and the runs between them, and puts `wrap` round each run that is not blank. */
function mapRuns(
  nodes: readonly ElementContent[],
  wrap: (run: ElementContent[]) => ElementContent[],
  onBlock: (block: ElementContent) => ElementContent,
): ElementContent[] {
  const out: ElementContent[] = [];
  let run: ElementContent[] = [];
  function flush(): void {
    for (const node of run.every(isBlank) ? run : wrap(run)) out.push(node);
    run = [];
  }
  for (const node of nodes) {
    if (!isBlock(node)) run.push(node);
    else {
      flush();
      out.push(onBlock(node));
    }
  }
  flush();
  return out;
}

export function inBlocks(nodes: readonly ElementContent[]): ElementContent[] {
  return mapRuns(
    nodes,
    (run) => [tag("div", run)],
    (block) => block,
  ).filter(isBlock);
}

/** Emphasis and links cannot hold blocks, so they go inside those. */
export function wrapped(
  nodes: readonly ElementContent[],
  wrap: (run: ElementContent[]) => ElementContent[],
): ElementContent[] {
  return mapRuns(nodes, wrap, (block) =>
    block.type === "element" && block.tagName !== READY.block
      ? { ...block, children: wrapped(block.children, wrap) }
      : block,
  );
}

/** No line end at either end, and none twice. */
export function tidyLines(nodes: readonly ElementContent[]): ElementContent[] {
  const out: ElementContent[] = [];
  let [hasContent, isEnded] = [false, false];
  for (const node of nodes) {
    if (node === LINE_END) isEnded = hasContent;
    else if (!isBlank(node) || !isEnded) {
      if (isEnded) out.push(LINE_END);
      out.push(node);
      isEnded = false;
      hasContent ||= !isBlank(node);
    }
  }
  return out;
}
