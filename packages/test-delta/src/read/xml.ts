// XML as a tree.
import { SaxesParser } from "saxes";
import { BadReport } from "./format.js";

export interface Element {
  /** In lower case, without its namespace. A comment is `#comment`. */
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: Element[];
  text: string;
}

/** Runners put raw colour codes in their XML. An entity of a DTD is left as it was written. */
const HARMLESS = /disallowed character\.|malformed character entity|undefined entity/;
const MAX_DEPTH = 200;
const NOT_AN_ELEMENT = /<!--[\s\S]*?(?:-->|$)|<[?!][^>]*>?/g;
/** The root element comes within this many characters. */
const PROLOG = 10_000;

/** Also of XML that is cut off or malformed further on. Empty for other text. */
export function rootNameOf(text: string): string {
  const head = text.startsWith("<") ? text.slice(0, PROLOG).replace(NOT_AN_ELEMENT, "") : "";
  return nameOf(/<([\w:.-]+)[\s/>]/.exec(head)?.[1] ?? "");
}

export function readXml(xml: string): Element {
  const parser = new SaxesParser();
  const document: Element = { name: "", attributes: {}, children: [], text: "" };
  const parents: Element[] = [];
  let open = document;
  function refuse(message: string): never {
    throw new BadReport(message, { line: parser.line, column: parser.column + 1 });
  }
  const addText = (text: string): void => {
    open.text += text;
  };
  parser.on("error", ({ message }) => {
    if (!HARMLESS.test(message)) refuse(`The XML is cut off or malformed: ${message.replace(/^[\d:]+ /, "")}`);
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (parents.length === MAX_DEPTH) refuse(`The XML is nested over the limit of ${MAX_DEPTH} levels.`);
    const element = { name: nameOf(name), attributes, children: [], text: "" };
    open.children.push(element);
    parents.push(open);
    open = element;
  });
  parser.on("closetag", () => {
    open = parents.pop() ?? document;
  });
  parser.on("comment", (text) => {
    if (open !== document) open.children.push({ name: "#comment", attributes: {}, children: [], text });
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.write(xml).close();
  return document.children[0] ?? refuse("The XML has no element.");
}

/** The first element along these names. */
export function childAt(element: Element | undefined, ...names: readonly string[]): Element | undefined {
  return names.reduce((parent, wanted) => parent?.children.find(({ name }) => name === wanted), element);
}

function nameOf(tag: string): string {
  return tag.slice(tag.indexOf(":") + 1).toLowerCase();
}
