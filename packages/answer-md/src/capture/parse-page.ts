// Builds the tree from htmlparser2's events. Its nodes are small literals: V8 learns that those live long, and stops
// copying them between generations, which it never does for the instances of a class.
import { Parser } from "htmlparser2";
import { tablePartOf } from "./table-grid.js";
import { type AnyNode, type Element, isTag, isText, type Root } from "./tree.js";

const TAG_END: number = ">".charCodeAt(0);
const NO_CHILDREN: AnyNode[] = [];

export class TooDeep extends Error {
  constructor(readonly at: number) {
    super();
  }
}

class TreeBuilder {
  readonly elements: Element[] = [];
  readonly reader: Parser = new Parser(this);
  private readonly names = new Map<string, string>();
  private parent: Element | Root = { type: "root", children: NO_CHILDREN };
  /** The parent's last child so far. */
  private prev: AnyNode | null = null;
  private depth = 0;

  constructor(
    private readonly html: string,
    private readonly maxDepth: number,
  ) {}

  onopentag(name: string, attribs: Record<string, string>): void {
    const { parent, prev } = this;
    const { startIndex, endIndex } = this.reader;
    if (++this.depth > this.maxDepth) throw new TooDeep(startIndex);
    const shared = this.shared(name);
    const element: Element = {
      type: "tag",
      name: shared,
      actsAs: attribs.role === undefined ? shared : tablePartOf(shared, attribs.role, parent),
      attribs,
      children: NO_CHILDREN,
      parent,
      prev,
      next: null,
      startIndex,
      endIndex,
    };
    this.append(element);
    this.elements.push(element);
    this.parent = element;
    this.prev = null;
  }

  /** A comment is no node, so the text on both of its sides is one. */
  ontext(data: string): void {
    const { parent, prev } = this;
    if (prev && isText(prev)) prev.data += data;
    else this.append({ type: "text", data, parent, prev, next: null });
  }

  onclosetag(_name: string, implied: boolean): void {
    const { html, parent: element } = this;
    const { startIndex, endIndex } = this.reader;
    if (!isTag(element)) return;
    // The parser ends an element that has no end tag at the tag that closes it, which is not its own.
    if (implied && startIndex > element.startIndex) element.endIndex = startIndex - 1;
    else if (html.charCodeAt(endIndex) === TAG_END) element.endIndex = endIndex;
    else element.endIndex = Math.max(endIndex, html.indexOf(">", endIndex));
    this.depth--;
    this.parent = element.parent;
    this.prev = element;
  }

  private append(node: AnyNode): void {
    const { parent, prev } = this;
    if (prev) {
      prev.next = node;
      parent.children.push(node);
      // V8 gives an empty array room for 17 at its first push, and most elements have one child.
    } else parent.children = [node];
    this.prev = node;
  }

  /** One string for each tag's name. As a property's key, V8 compares it by address, and the walk compares names often. */
  private shared(name: string): string {
    let known = this.names.get(name);
    if (known === undefined) {
      [known = name] = Object.keys({ [name]: true });
      this.names.set(name, known);
    }
    return known;
  }
}

/** The page's elements in document order, each with its exact slice of the source. Throws `TooDeep`. */
export function parsePage(html: string, maxDepth: number): Element[] {
  const { reader, elements } = new TreeBuilder(html, maxDepth);
  reader.end(html);
  return elements;
}
