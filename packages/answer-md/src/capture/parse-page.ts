import { type Document, DomHandler, type Element } from "domhandler";
import { Parser } from "htmlparser2";

export class TooDeep extends Error {
  constructor(readonly at: number) {
    super();
  }
}

/** The page as a tree in which each element knows its exact slice of the source. Throws `TooDeep`. */
export function parsePage(html: string, maxDepth: number): Document {
  class Handler extends DomHandler {
    override onopentag(name: string, attributes: Record<string, string>): void {
      if (this.tagStack.length > maxDepth) throw new TooDeep(parser.startIndex);
      super.onopentag(name, attributes);
    }

    override onclosetag(_name?: string, implied?: boolean): void {
      const element = this.tagStack.at(-1) as Element;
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
  return handler.root;
}
