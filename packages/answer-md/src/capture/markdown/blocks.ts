// Paragraphs, headings, quotes and lists as Markdown.
import { writeInline } from "./inline.js";
import { CHECKED, inBlocks, isBlank, isTagNode, type Node, type Tag, tag, UNCHECKED } from "./nodes.js";
import { writeTable } from "./tables.js";

interface Block {
  readonly node: Node;
  readonly markdown: string;
}

/** With the bullet before it, such a line would be a rule. */
const ONLY_DASHES = /^[-* ]+(?:\n|$)/;
/** Only such a list can start right under a line of text. */
const BREAKS_INTO_TEXT = /^(?:[-*]|1[.)]) /;

const nameOf = (node: Node | undefined): string | undefined => (node && isTagNode(node) ? node.name : undefined);
const isList = (node: Node): boolean => nameOf(node) === "ul" || nameOf(node) === "ol";

function blocksOf(nodes: readonly Node[]): Block[] {
  const blocks: Block[] = [];
  let hasOtherMarker = false;
  for (const node of inBlocks(nodes)) {
    // Two lists in a row with one marker would be read as one.
    const takesOtherMarker: boolean = isList(node) && nameOf(blocks.at(-1)?.node) === nameOf(node) && !hasOtherMarker;
    const markdown = node.type === "ready" ? node.markdown : writeBlock(node as Tag, takesOtherMarker);
    if (!markdown) continue;
    blocks.push({ node, markdown });
    hasOtherMarker = takesOtherMarker;
  }
  return blocks;
}

function writeBlock(block: Tag, takesOtherMarker: boolean): string {
  const { name, children } = block;
  if (name === "p" || name === "div") return writeInline(children, "paragraph");
  if (name === "hr") return "---";
  if (name === "table") return writeTable(block);
  if (name === "blockquote")
    return `> ${writeBlocks(children).replaceAll("\n", "\n> ")}`.replace(/(?<=^|\n)> (?=\n|$)/g, ">");
  if (name === "li") return writeList(tag("ul", [block]), false);
  if (isList(block)) return writeList(block, takesOtherMarker);
  const heading = writeInline(children, "heading").replace(/#$/, "\\#");
  return heading && `${"#".repeat(Number(name.slice(1)))} ${heading}`;
}

/** A task's box, and the item without it. The box may be in the item's first paragraph. */
function withoutBox(nodes: readonly Node[]): [box: string, rest: readonly Node[]] {
  const at = nodes.findIndex((node) => !isBlank(node));
  const first = nodes[at];
  if (first === CHECKED || first === UNCHECKED) return [first === CHECKED ? "[x] " : "[ ] ", nodes.slice(at + 1)];
  if (nameOf(first) !== "p" && nameOf(first) !== "div") return ["", nodes];
  const [box, children] = withoutBox((first as Tag).children);
  return [box, box ? [{ ...(first as Tag), children }, ...nodes.slice(at + 1)] : nodes];
}

function writeItem(nodes: readonly Node[]): { markdown: string; isLoose: boolean } {
  const [box, rest] = withoutBox(nodes);
  const blocks = blocksOf(rest);
  const isText = (block: Block | undefined): boolean => /^(?:p|div)$/.test(nameOf(block?.node) ?? "");
  const gaps = blocks.map(({ node, markdown }, at) => {
    if (at === 0) return box && !isText(blocks[0]) ? "\n\n" : "";
    return nameOf(blocks[at - 1]?.node) === "div" && isList(node) && BREAKS_INTO_TEXT.test(markdown) ? "\n" : "\n\n";
  });
  return {
    markdown: box + blocks.map(({ markdown }, at) => gaps[at] + markdown).join(""),
    isLoose: gaps.includes("\n\n") || nameOf(blocks[0]?.node) === "p",
  };
}

function writeList({ name, start = 1, children }: Tag, takesOtherMarker: boolean): string {
  // What stands between items, such as a list of their own, belongs to the one before it.
  const contents: Node[][] = [];
  for (const node of inBlocks(children))
    if (nameOf(node) === "li") contents.push([...(node as Tag).children]);
    else if (contents.length > 0) contents.at(-1)?.push(node);
    else contents.push([node]);
  const items = contents.map(writeItem);
  const [bullet, stop] = takesOtherMarker ? "*)" : "-.";
  const lines = items.map(({ markdown }, at) => {
    const marker = name === "ul" ? `${bullet}` : `${start + at}${stop}`;
    const text = markdown && (ONLY_DASHES.test(markdown) ? "\n" : " ") + markdown;
    return marker + text.replace(/\n(?!\n)/g, `\n${" ".repeat(marker.length + 1)}`);
  });
  return lines.join(items.some(({ isLoose }) => isLoose) ? "\n\n" : "\n");
}

export function writeBlocks(nodes: readonly Node[]): string {
  return blocksOf(nodes)
    .map(({ markdown }) => markdown)
    .join("\n\n");
}
