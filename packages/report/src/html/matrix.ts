// A grid whose cells open. A cell's details are a popover, so they open and close without a script.
import type { Matrix, MatrixCell, MatrixDetail } from "../report.js";
import { formatCell, formatValue } from "../wording.js";
import { scaleOf } from "./charts.js";
import { html } from "./escape.js";
import { codeBlock, list, paged } from "./lists.js";

/** Data, or a path from the page's own folder: nothing that leads to another host. */
const IMAGE_ADDRESS = /^(?:data:image\/(?:png|jpeg|gif|webp);base64,|[\w.%~!'()*-][\w.%~!'()*/-]*$)/;

export function hasLinkedImages({ row_images: images = [] }: Matrix): boolean {
  return images.some((image) => image && !image.startsWith("data:"));
}

function popover(id: string, title: string, content: string): string {
  return `<div popover id="${id}"><button popovertarget="${id}" class="close" aria-label="Close"></button><h3>${title}</h3><div class="sides">${content}</div></div>`;
}

/** `id` tells this matrix's popovers from another's. */
export function matrix(
  { title = "rows", rows, columns, cells, unit, detail_columns = [], row_images: images = [] }: Matrix,
  id: number,
): string {
  const scale = scaleOf(
    cells.flat().map((cell) => cell?.value ?? null),
    unit,
  );
  const head = ["Name", ...columns].map(
    (column, x) => `<span><button data-sort="${x}">${html(column)}</button></span>`,
  );
  const detailHead = `<thead><tr>${detail_columns.map((column) => `<th scope="col">${html(column)}</th>`).join("")}</tr></thead>`;

  const lines = rows.map((row, y) => {
    // The script finds a row's cells by their order, so the popovers come after them all.
    let [marks, popovers] = [`<span>${html(row)}</span>`, ""];
    const image = images[y];
    // It stands once, and the script puts it beside the details of the cell that is opened.
    if (image && IMAGE_ADDRESS.test(image)) {
      marks = `<span><button class="name" popovertarget="m${id}-${y}">${html(row)}</button></span>`;
      popovers = popover(
        `m${id}-${y}`,
        html(row),
        `<img loading="lazy" alt="The document ${html(row)}" src="${html(image)}">`,
      );
    }
    for (const [x, column] of columns.entries()) {
      const cell = cells[y]?.[x] ?? null;
      const [name, place] = [html(`${row} / ${column}`), `m${id}-${y}-${x}`];
      const text = formatValue(cell?.value ?? null, unit);
      const look = cell ? lookOf(cell, scale) : "";
      if (!cell?.details?.length) marks += `<span><b${look}>${text}</b></span>`;
      else {
        marks += `<span><button popovertarget="${place}" title="${name}"${look}>${text}</button></span>`;
        popovers += popover(place, name, `<div>${cell.details.map((each) => detail(each, detailHead)).join("")}</div>`);
      }
    }
    return `<div class="row">${marks}${popovers}</div>`;
  });
  return list(
    title,
    `<div class="scroll" tabindex="0"><div class="matrix" style="--columns:${columns.length}"><div class="head">${head.join("")}</div><div data-rows>${paged(lines)}</div></div></div>`,
  );
}

function lookOf({ value, mark }: MatrixCell, scale: (value: number) => number): string {
  return `${value === null ? "" : ` style="--share:${scale(value).toFixed(2)}"`}${mark ? ` data-mark="${html(mark)}"` : ""}`;
}

function detail({ title, note, rows = [], text }: MatrixDetail, head: string): string {
  const body = rows.map(
    ({ cells, tone }) =>
      `<tr${tone ? ` class="${html(tone)}"` : ""}>${cells.map((cell) => `<td>${html(formatCell(cell))}</td>`).join("")}</tr>`,
  );
  return [
    title && `<h4>${html(title)}</h4>`,
    note && `<p class="note">${html(note)}</p>`,
    rows.length > 0 && `<table>${head}<tbody>${body.join("")}</tbody></table>`,
    text && codeBlock({ text }),
  ]
    .filter(Boolean)
    .join("");
}
