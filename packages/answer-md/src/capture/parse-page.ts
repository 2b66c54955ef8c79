import { DomHandler, type Element } from "domhandler";
import { Parser } from "htmlparser2";

export class TooDeep extends Error {
  constructor(readonly at: number) {
    super();
  }
}

class Handler extends DomHandler {
  readonly elements: Element[] = [];
  readonly reader: Parser = new Parser(this);

  constructor(
    private readonly html: string,
    private readonly maxDepth: number,
  ) {
    super(undefined, { withStartIndices: true, withEndIndices: true });
  }

  override onopentag(name: string, attributes: Record<string, string>): void {
    if (this.tagStack.length > this.maxDepth) throw new TooDeep(this.reader.startIndex);
    super.onopentag(name, attributes);
    this.elements.push(this.tagStack[this.tagStack.length - 1] as Element);
  }

  override onclosetag(_name?: string, implied?: boolean): void {
    const { html, reader } = this;
    const element = this.tagStack[this.tagStack.length - 1] as Element;
    super.onclosetag();
    // The parser ends an element that has no end tag at the tag that closes it, which is not its own.
    if (implied && reader.startIndex > (element.startIndex ?? 0)) element.endIndex = reader.startIndex - 1;
    else if (html[element.endIndex ?? 0] !== ">")
      element.endIndex = Math.max(element.endIndex ?? 0, html.indexOf(">", element.endIndex ?? 0));
  }
}

/** The page's elements in document order, each with its exact slice of the source. Throws `TooDeep`. */
export function parsePage(html: string, maxDepth: number): Element[] {
  const { reader, elements } = new Handler(html, maxDepth);
  reader.end(html);
  return elements;
}
