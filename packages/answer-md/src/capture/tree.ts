// A parsed page, and small questions to it. The fields have the names that css-select reads.

export interface Element {
  readonly type: "tag";
  readonly name: string;
  /** Its name, or the tag of the table's part that its ARIA role makes it. */
  readonly actsAs: string;
  readonly attribs: Readonly<Record<string, string | undefined>>;
  children: AnyNode[];
  readonly parent: Element | Root;
  readonly prev: AnyNode | null;
  next: AnyNode | null;
  /** The offsets of its first and last character in the source. */
  readonly startIndex: number;
  endIndex: number;
}

export interface Text {
  readonly type: "text";
  data: string;
  readonly parent: Element | Root;
  readonly prev: AnyNode | null;
  next: AnyNode | null;
}

export interface Root {
  readonly type: "root";
  children: AnyNode[];
}

export type AnyNode = Element | Text;

export function isTag(node: AnyNode | Root): node is Element {
  return node.type === "tag";
}

export function isText(node: AnyNode): node is Text {
  return node.type === "text";
}

/** The element itself, or the nearest around it, of which this holds. */
export function closest(start: Element | Root, holds: (element: Element) => boolean): Element | undefined {
  for (let each = start; isTag(each); each = each.parent) if (holds(each)) return each;
  return undefined;
}

/** A set of tags, from their names with spaces between. */
export function tags(names: string): ReadonlySet<string> {
  return new Set(names.split(" "));
}

/** All the text in and under a node, as it is written. */
export function textIn(node: AnyNode): string {
  return isText(node) ? node.data : node.children.map(textIn).join("");
}

/** Empty for all but a text node. */
export function bareText(node: AnyNode | null | undefined): string {
  return node && isText(node) ? node.data : "";
}

/** Of elements in document order, those that are in none of the others. */
export function outermost(elements: readonly Element[]): Element[] {
  let end = -1;
  return elements.filter(({ startIndex, endIndex }) => {
    if (startIndex <= end) return false;
    end = endIndex;
    return true;
  });
}
