// The nodes of the tree that is written as Markdown, and the runs of text between its blocks.

/** What the few tags of this tree can say besides their names. */
interface Properties {
  readonly href?: string;
  readonly title?: string;
  /** An ordered list's first number. */
  readonly start?: number;
  /** A cell's, from 0. */
  readonly column?: number;
  readonly align?: string;
  /** A row that is in its table's `thead`. */
  readonly isInHead?: boolean;
}

export interface Tag extends Properties {
  readonly type: "tag";
  readonly name: string;
  readonly children: readonly Node[];
}

/** A piece of Markdown that is written as it is. */
export interface Ready {
  readonly type: "ready";
  readonly kind: "inline" | "block";
  readonly markdown: string;
}

export type Node = { readonly type: "text"; readonly value: string } | Tag | Ready;

const BLOCK_TAGS: ReadonlySet<string> = new Set(
  "p h1 h2 h3 h4 h5 h6 blockquote hr ul ol li table tr td th div".split(" "),
);

export const text = (value: string): Node => ({ type: "text", value });
export const tag = (name: string, children: readonly Node[], properties?: Properties): Tag => ({
  type: "tag",
  name,
  children,
  ...properties,
});
export const ready = (kind: Ready["kind"], markdown: string): Ready => ({ type: "ready", kind, markdown });
export const isTagNode = (node: Node): node is Tag => node.type === "tag";
export const isBlock = (node: Node): boolean =>
  node.type === "tag" ? BLOCK_TAGS.has(node.name) : node.type === "ready" && node.kind === "block";
export const isBlank = (node: Node): boolean => node.type === "text" && !/[^ \t\r\n\f]/.test(node.value);

/** Between the lines of a paragraph. */
export const HARD_BREAK: Ready = ready("inline", "\\\n");
/** Between the lines of a cell. */
export const LINE_END: Ready = ready("inline", "<br>");
/** A checkbox, as it is written where it starts no item. */
export const CHECKED: Ready = ready("inline", "\\[x]");
export const UNCHECKED: Ready = ready("inline", "\\[ ]");

/** Splits into blocks and the runs between them, and puts `wrap` round each run that is not blank. */
function mapRuns(nodes: readonly Node[], wrap: (run: Node[]) => Node[], onBlock: (block: Node) => Node): Node[] {
  const out: Node[] = [];
  let run: Node[] = [];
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

export function inBlocks(nodes: readonly Node[]): Node[] {
  return mapRuns(
    nodes,
    (run) => [tag("div", run)],
    (block) => block,
  ).filter(isBlock);
}

/** Emphasis and links cannot hold blocks, so they go inside those. */
export function wrapped(nodes: readonly Node[], wrap: (run: Node[]) => Node[]): Node[] {
  return mapRuns(nodes, wrap, (block) =>
    isTagNode(block) ? { ...block, children: wrapped(block.children, wrap) } : block,
  );
}

/** No line end at either end, and none twice. */
export function tidyLines(nodes: readonly Node[]): Node[] {
  const out: Node[] = [];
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
