// A page's markup as a tree of only what Markdown can say.

import { holdsLink, isChip } from "../citations.js";
import {
  breaksOf,
  holdsColumn,
  holdsFallback,
  isCell,
  isCheckbox,
  isChecked,
  isStruck,
  keepsSpaces,
  scriptOf,
} from "../layout.js";
import { createNumbering, type Numbering } from "../list-numbers.js";
import { formulaOf } from "../math.js";
import { type PageRules, readText } from "../read-text.js";
import type { Look } from "../styles.js";
import { TableGrid } from "../table-grid.js";
import { type Element, isTag, isText, tags } from "../tree.js";
import { asToolbar, codeOf, isEditor } from "./code-blocks.js";
import { listOf } from "./lists.js";
import {
  CHECKED,
  HARD_BREAK,
  inBlocks,
  isBlank,
  isBlock,
  isTagNode,
  LINE_END,
  type Node,
  ready,
  tag,
  text,
  tidyLines,
  UNCHECKED,
  wrapped,
} from "./nodes.js";
import { displayedTex, fencedCode, image, inlineCode, inlineTex } from "./spans.js";

const STRESS: ReadonlyMap<string, string> = new Map(
  Object.entries({ b: "strong", strong: "strong", i: "em", em: "em" }),
);
const ROW_GROUPS = tags("thead tbody tfoot");
/** Markdown cannot say these. */
const HTML_INLINE = tags("u ins mark kbd ruby rt rp");
const HTML_BLOCKS = tags("details summary");

interface Context {
  readonly isPreserved: boolean;
  /** In a cell or a heading there are no blocks. */
  readonly isInLine: boolean;
  readonly isInCell: boolean;
  readonly isInStruck: boolean;
  readonly numbering?: Numbering;
  /** The kinds of stress around. One inside its like says no more. */
  readonly stresses: readonly string[];
  /** The part of a table that is being written. A row or a cell anywhere else is a plain block. */
  readonly tablePart?: Element;
  readonly grid?: TableGrid;
}

export function plainTree(root: Element, rules: PageRules, removed: ReadonlySet<Element>): Node[] {
  const labels = new Map<Element, string>();
  const within = (element: Element, context: Context, out: Node[] = []): Node[] => {
    const hasGaps = rules.lookOf(element).hasGaps && !context.isPreserved;
    for (const child of element.children) {
      if (hasGaps && child.prev) out.push(text(" "));
      if (isText(child)) addText(child.data, context, out);
      else if (!removed.has(child)) add(child, context, out);
      else if (holdsColumn(child, rules.lookOf(child)))
        addElement({ ...child, children: [] }, rules.lookOf(child), context, out);
    }
    return out;
  };

  function add(element: Element, outer: Context, out: Node[]): void {
    if (holdsFallback(element)) return;
    const look = rules.lookOf(element);
    const formula = formulaOf(element, look);
    const toolbar = formula ? undefined : asToolbar(element, rules);
    const strikes = !outer.isInStruck && isStruck(element, look);
    const context = {
      ...outer,
      isPreserved: keepsSpaces(element, look, outer.isPreserved),
      isInStruck: outer.isInStruck || strikes,
    };
    if (toolbar) labels.set(toolbar.pre, toolbar.label);
    else if (formula?.text)
      out.push(formula.isTex ? tex(formula.text, formula.isDisplay, context) : text(formula.text));
    else if (!formula && strikes && !isCell(element) && element.actsAs !== "tr") {
      const inner: Node[] = [];
      addElement(element, look, context, inner);
      for (const each of wrapped(inner, (run) => [tag("del", run)])) out.push(each);
    } else if (!formula) addElement(element, look, context, out);
  }

  function addElement(element: Element, look: Look, context: Context, out: Node[]): void {
    const { actsAs: name, attribs } = element;
    const asHtml = scriptOf(element, look) ?? (HTML_INLINE.has(name) ? name : undefined);
    const push = (nodes: readonly Node[]): void => {
      for (const node of nodes) out.push(node);
    };
    const inline = (wrap: (run: Node[]) => Node[], inner = context): void =>
      push(wrapped(within(element, inner), wrap));
    const stress = STRESS.get(name);
    if (isChip(element, look) && !holdsLink(element)) out.push(text(readText(element, rules).text));
    else if (asHtml) inline((run) => [ready("inline", `<${asHtml}>`), ...run, ready("inline", `</${asHtml}>`)]);
    else if (name === "br") out.push(context.isInLine ? LINE_END : HARD_BREAK);
    else if (name === "img") out.push(image(element, context.isInCell));
    else if (isCheckbox(element)) out.push(isChecked(element) ? CHECKED : UNCHECKED);
    else if (name === "a" && attribs.href !== undefined)
      inline((run) => [tag("a", run, { href: attribs.href, title: attribs.title })]);
    else if (name === "q") inline((run) => [text('"'), ...run, text('"')]);
    else if (stress && !context.stresses.includes(stress))
      inline((run) => [tag(stress, run)], { ...context, stresses: [...context.stresses, stress] });
    else if (name === "code" || name === "samp" || name === "tt")
      push(inlineCode(readText(element, rules, true).text, context.isInCell));
    else if ((name === "pre" || isEditor(element)) && !context.isInLine)
      out.push(fencedCode(codeOf(element, rules, labels.get(element))));
    else if (name === "pre")
      push(
        codeOf(element, rules)
          .value.split("\n")
          .flatMap((line) => [LINE_END, ...inlineCode(line, context.isInCell), LINE_END]),
      );
    else if (ROW_GROUPS.has(name) && element.parent === context.tablePart && context.tablePart?.actsAs === "table")
      within(element, { ...context, tablePart: element }, out);
    else if (breaksOf(element, look) === 0 && !isCell(element)) within(element, context, out);
    else push(context.isInLine ? asLines(element, look, context) : asBlocks(element, look, context));
  }

  function numberingOf(list: Element, look: Look): Numbering | undefined {
    return createNumbering(list, look.listStyle, () => itemsOf(list).length);
  }
  const itemsOf = (list: Element): Element[] =>
    list.children.filter(isTag).filter((each) => each.name === "li" && !removed.has(each));

  function asLines(element: Element, look: Look, context: Context): Node[] {
    const { name } = element;
    if (isCell(element)) return [...within(element, context), text(" ")];
    const marker = name === "li" ? [text(context.numbering ? `${context.numbering(element).label}. ` : "• ")] : [];
    const inner = within(
      element,
      name === "ol" || name === "ul" ? { ...context, numbering: numberingOf(element, look) } : context,
    );
    return [LINE_END, ...marker, ...tidyLines(inner), LINE_END];
  }

  function asBlocks(element: Element, look: Look, context: Context): Node[] {
    const { actsAs: name, attribs } = element;
    if (name === "ol" || name === "ul") {
      const numbering = numberingOf(element, look);
      return listOf(
        within(element, context).filter((node) => !isBlank(node)),
        numbering && itemsOf(element).map(numbering),
      );
    }
    const isInPart = element.parent === context.tablePart;
    const isInRow = isInPart && context.tablePart?.actsAs === "tr";
    if ((isCell(element) && isInRow) || /^h[1-6]$/.test(name)) {
      const align = attribs.align ?? /text-align:\s*(\w+)/.exec(attribs.style ?? "")?.[1];
      const line = tidyLines(within(element, { ...context, isInLine: true, isInCell: isCell(element) }));
      const struck = context.isInStruck && isCell(element) && line.length > 0 ? [tag("del", line)] : line;
      return [tag(name, struck, { align, column: isCell(element) ? context.grid?.place(element) : undefined })];
    }
    const isRow = name === "tr" && isInPart && holdsOnlyCells(element);
    const isPart = name === "table" || isRow;
    const grid = name === "table" ? new TableGrid() : context.grid;
    if (isRow) grid?.startRow();
    const inner = within(element, isPart ? { ...context, tablePart: element, grid } : context);
    if (name === "table") {
      // A caption goes before its table.
      const isTr = (node: Node): boolean => isTagNode(node) && node.name === "tr";
      const rows = inner.filter(isTr);
      return [...inBlocks(inner.filter((node) => !isTr(node))), ...(rows.length > 0 ? [tag(name, rows)] : [])];
    }
    if (HTML_BLOCKS.has(name)) return [ready("block", `<${name}>`), ...inBlocks(inner), ready("block", `</${name}>`)];
    if (isRow) return [tag(name, inner, { isInHead: context.tablePart?.actsAs === "thead" })];
    const isKept = name === "li" || name === "blockquote" || name === "hr" || (name === "p" && !inner.some(isBlock));
    return isKept ? [tag(name, inner)] : inBlocks(inner);
  }

  function holdsOnlyCells(row: Element): boolean {
    return row.children.every((node) =>
      isTag(node) ? isCell(node) || removed.has(node) : !isText(node) || !node.data.trim(),
    );
  }

  const out: Node[] = [];
  const outermost = { isPreserved: false, isInLine: false, isInCell: false, isInStruck: false, stresses: [] };
  // An answer's own element may be an item or a cell of the page's layout.
  if (/^(?:li|td|th|tr)$/.test(root.actsAs)) within(root, outermost, out);
  else add(root, outermost, out);
  return inBlocks(out);
}

/** Markdown collapses spaces, so those that the page keeps become ones that do not break. */
function addText(data: string, { isPreserved, isInLine }: Context, out: Node[]): void {
  if (!isPreserved) return void out.push(text(data));
  for (const [index, line] of data.split(/\r?\n/).entries()) {
    if (index > 0) out.push(isInLine ? LINE_END : HARD_BREAK);
    out.push(text(line.replace(index > 0 ? /^ +| {2,}/g : / {2,}/g, (spaces) => "\u00a0".repeat(spaces.length))));
  }
}

function tex(value: string, isDisplay: boolean, { isInLine, isInCell }: Context): Node {
  return isDisplay && !isInLine ? displayedTex(value) : inlineTex(value, isInCell);
}
