import { DomHandler, type Element } from "domhandler";
import { Parser } from "htmlparser2";

export class TooDeep extends Error {
  constructor(readonly at: number) {
    super();
  }
}

/** The page's elements in document order, each with its exact slice of the source. Throws `TooDeep`. */
export function parsePage(html: string, maxDepth: number): Element[] {
  const elements: Element[] = [];
  class Handler extends DomHandler {
    override onopentag(name: string, attributes: Record<string, string>): void {
      if (this.tagStack.length > maxDepth) throw new TooDeep(parser.startIndex);
      super.onopentag(name, attributes);
      elements.push(this.tagStack[this.tagStack.length - 1] as Element);
    }

    override onclosetag(_name?: string, implied?: boolean): void {
      const element = this.tagStack[this.tagStack.length - 1] as Element;
      super.onclosetag();
      // The parser ends an element that has no end tag at the tag that closes it, which is not its own.
      if (implied && parser.startIndex > (element.startIndex ?? 0)) element.endIndex = parser.startIndex - 1;
      else if (html[element.endIndex ?? 0] !== ">")
        element.endIndex = Math.max(element.endIndex ?? 0, html.indexOf(">", element.endIndex ?? 0));
    }
  }
  const handler = new Handler(undefined, { withStartIndices: true, withEndIndices: true });
  const parser: Parser = new Parser(handler);
  parser.end(html);
  return elements;
}
