import type { ItemNumber } from "../list-numbers.js";
import { inBlocks, isTagNode, type Node, ready, tag } from "./nodes.js";

/** A list's number has nine digits at most. */
const LARGEST_NUMBER = 999_999_999;

/** `numbers` has one for each item, or is undefined for a list that shows none. */
export function listOf(content: Node[], numbers: readonly ItemNumber[] | undefined): Node[] {
  if (!numbers) return [tag("ul", content)];
  const { value: start = 1, type = "1" } = numbers[0] ?? {};
  const counts = numbers.every(({ label }, index) => label === `${start + index}`);
  if (counts && start >= 0 && start + numbers.length <= LARGEST_NUMBER) return [tag("ol", content, { start })];
  // Markdown counts only up, and in figures.
  const pending = numbers.values();
  const items = content.flatMap((node) =>
    isTagNode(node) && node.name === "li"
      ? [
          ready("block", `<li value="${pending.next().value?.value ?? 0}">`),
          ...inBlocks(node.children),
          ready("block", "</li>"),
        ]
      : inBlocks([node]),
  );
  return [ready("block", type === "1" ? "<ol>" : `<ol type="${type}">`), ...items, ready("block", "</ol>")];
}
