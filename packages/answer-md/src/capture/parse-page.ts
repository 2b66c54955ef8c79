import { type ChildNode, DomHandler, type Element, type ParentNode } from "domhandler";
import { Parser } from "htmlparser2";

const TAG_END: number = ">".charCodeAt(0);

export class TooDeep extends Error {
  constructor(readonly at: number) {
    super();
  }
}

class Handler extends DomHandler {
  readonly elements: Element[] = [];
  private readonly names = new Map<string, string>();
  readonly reader: Parser = new Parser(this);

  constructor(
    private readonly html: string,
    private readonly maxDepth: number,
  ) {
    super(undefined, { withStartIndices: true, withEndIndices: true });
  }

  override onopentag(name: string, attributes: Record<string, string>): void {
    if (this.tagStack.length > this.maxDepth) throw new TooDeep(this.reader.startIndex);
    super.onopentag(this.shared(name), attributes);
    this.elements.push(this.tagStack[this.tagStack.length - 1] as Element);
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

  /** V8 gives an empty array room for 17 at its first push. Most elements have one child, and this spares the collector. */
  protected override addNode(node: ChildNode): void {
    const parent = this.tagStack[this.tagStack.length - 1] as ParentNode;
    const { children } = parent;
    // An index below 0 takes V8's slow path.
    const last = children.length > 0 ? children[children.length - 1] : undefined;
    if (last) {
      node.prev = last;
      last.next = node;
      children.push(node);
    } else parent.children = [node];
    node.parent = parent;
    node.startIndex = this.reader.startIndex;
    node.endIndex = this.reader.endIndex;
    this.lastNode = null;
  }

  /** A comment is no node, so the text on both of its sides is one. */
  override oncomment(): void {}
  override oncommentend(): void {}

  override onclosetag(_name?: string, implied?: boolean): void {
    const { html, reader } = this;
    const element = this.tagStack[this.tagStack.length - 1] as Element;
    super.onclosetag();
    // The parser ends an element that has no end tag at the tag that closes it, which is not its own.
    if (implied && reader.startIndex > (element.startIndex ?? 0)) element.endIndex = reader.startIndex - 1;
    else if (html.charCodeAt(element.endIndex ?? 0) !== TAG_END)
      element.endIndex = Math.max(element.endIndex ?? 0, html.indexOf(">", element.endIndex ?? 0));
  }
}

/** The page's elements in document order, each with its exact slice of the source. Throws `TooDeep`. */
export function parsePage(html: string, maxDepth: number): Element[] {
  const { reader, elements } = new Handler(html, maxDepth);
  reader.end(html);
  return elements;
}
