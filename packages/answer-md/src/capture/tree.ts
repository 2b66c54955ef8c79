// Small questions to a parsed page.
import { type AnyNode, isTag, isText } from "domhandler";

/** A set of tags, from their names with spaces between. */
export function tags(names: string): ReadonlySet<string> {
  return new Set(names.split(" "));
}

/** All the text in and under a node, as it is written. */
export function textIn(node: AnyNode): string {
  return isText(node) ? node.data : isTag(node) ? node.children.map(textIn).join("") : "";
}

/** Empty for all but a text node. */
export function bareText(node: AnyNode | null | undefined): string {
  return node && isText(node) ? node.data : "";
}
