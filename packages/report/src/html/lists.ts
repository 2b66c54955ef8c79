import type { Cell, Code, Table } from "../report.js";
import { foldCell, formatCell } from "../wording.js";
import { html } from "./escape.js";
import { PAGE } from "./script.js";

const SHORT_CELL = 24;

export function list(name: string, content: string, facets = ""): string {
  const search = `<input type="search" autocomplete="off" placeholder="Filter" aria-label="Filter ${html(name)}">`;
  return `<div class="list"><div class="tools">${search}${facets}<output></output></div>${content}<button class="more" hidden>Show more</button></div>`;
}

/** A browser with scripts keeps all past the first page as text, and the script makes elements of the rows that it shows. */
export function paged(rows: readonly string[]): string {
  return rows.slice(0, PAGE).join("") + (rows.length > PAGE ? `<noscript>${rows.slice(PAGE).join("")}</noscript>` : "");
}

export function table({ title = "rows", columns, rows }: Table): string {
  const numeric = (cell: Cell | undefined): string => (typeof cell === "number" ? ' class="n"' : "");
  const head = columns.map(
    (column, x) => `<th scope="col"${numeric(rows[0]?.[x])}><button data-sort="${x}">${html(column)}</button></th>`,
  );
  // On a phone, a table of sentences has a block for each row, so each cell carries its column's name.
  const stacks = rows.some((row) => row.some((cell) => formatCell(cell).length > SHORT_CELL));
  const labels = columns.map((column) => ` data-label="${html(column)}"`);
  const body = rows.map(
    (row) =>
      `<tr>${row.map((cell, x) => `<td${numeric(cell)}${labels[x]}>${tableCell(formatCell(cell))}</td>`).join("")}</tr>`,
  );
  return list(
    title,
    `<div class="scroll${stacks ? " stacks" : ""}" tabindex="0"><table><thead><tr>${head.join("")}</tr></thead><tbody data-rows>${body.join("\n")}</tbody></table></div>`,
  );
}

function tableCell(text: string): string {
  const folded = foldCell(text);
  if (folded) return `<details class="long"><summary>${html(folded[0])}</summary>${html(folded[1])}</details>`;
  return text.length > SHORT_CELL ? `<div class="long">${html(text)}</div>` : html(text);
}

export function codeBlock({ text, start_line: first, marked_line: marked }: Omit<Code, "kind">): string {
  if (first === undefined && marked === undefined) return `<pre tabindex="0"><code>${html(text)}</code></pre>`;
  let block = '<pre tabindex="0"><code>';
  let number = first ?? 1;
  for (const line of html(text).split("\n")) {
    block += number === marked ? `<mark><i>${number}</i>${line}\n</mark>` : `<i>${number}</i>${line}\n`;
    number++;
  }
  return `${block}</code></pre>`;
}
