import { writeInline } from "./inline.js";
import { isTagNode, type Tag } from "./nodes.js";

/** A reader fills a short row with empty cells. They are written out only up to this many. */
const MOST_FILLED = 20;
const DELIMITERS: ReadonlyMap<string | undefined, string> = new Map(
  Object.entries({ left: ":-", right: "-:", center: ":-:" }),
);

const lineOf = (cells: readonly (string | undefined)[], length: number): string =>
  `|${Array.from({ length }, (_, at) => (cells[at] ? ` ${cells[at]} |` : " |")).join("")}`;

/** A table with no row of headings gets an empty one, as Markdown needs it. */
export function writeTable(table: Tag): string {
  const delimiters: (string | undefined)[] = [];
  const rows = table.children.filter(isTagNode).map((row) => {
    const cells: string[] = [];
    const kinds = new Set<string>();
    for (const { name, column = cells.length, align, children } of row.children.filter(isTagNode)) {
      cells[column] = writeInline(children, "cell");
      delimiters[column] ??= DELIMITERS.get(align);
      // The corner above the rows' own headings is often an empty `td`.
      if (name === "th" || cells[column]) kinds.add(name);
    }
    return { cells, isHeader: row.isInHead || (kinds.has("th") && !kinds.has("td")) };
  });
  const width = delimiters.length;
  if (width === 0) return "";
  const header = (rows[0]?.isHeader && rows.shift()?.cells) || [];
  const rule = Array.from(delimiters, (each) => each ?? "-");
  const body = rows.map(({ cells }) =>
    lineOf(cells, width - cells.length <= MOST_FILLED ? width : Math.max(1, cells.length)),
  );
  return [lineOf(header, width), lineOf(rule, width), ...body].join("\n");
}
