// Tables and findings. The page's script sorts and filters any `.list` by its `[data-rows]`.
import type { DataStep, Finding } from "@kit/core";
import { codeOf, factsOf, marksOf, pathOf, ruleOf, severityOf, severityRank } from "../findings/describe-finding.js";
import type { Cell, Code, Table } from "../report.js";
import { foldCell, formatCell } from "../wording.js";
import { html } from "./escape.js";
import { PAGE } from "./script.js";

export function list(name: string, content: string, facets = ""): string {
  const search = `<input type="search" placeholder="Filter" aria-label="Filter ${html(name)}">`;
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
  const body = rows.map(
    (row) => `<tr>${row.map((cell) => `<td${numeric(cell)}>${tableCell(formatCell(cell))}</td>`).join("")}</tr>`,
  );
  return list(
    title,
    `<div class="scroll" tabindex="0"><table><thead><tr>${head.join("")}</tr></thead><tbody data-rows>${body.join("\n")}</tbody></table></div>`,
  );
}

function tableCell(text: string): string {
  const folded = foldCell(text);
  if (folded) return `<details class="long"><summary>${html(folded[0])}</summary>${html(folded[1])}</details>`;
  return text.length > 24 ? `<div class="long">${html(text)}</div>` : html(text);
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

export function findingList(findings: readonly Finding[]): string {
  if (findings.length === 0) return "<p>None.</p>";
  const head = ["Severity", "Rule", "Place", "Message"].map(
    (column, x) => `<span><button data-sort="${x}">${column}</button></span>`,
  );
  const facets = facet("severities", 0, findings.map(severityOf)) + facet("rules", 1, findings.map(ruleOf));
  return list(
    "findings",
    `<div class="findings"><div class="head">${head.join("")}</div><div data-rows>${paged(findings.map(finding))}</div></div>`,
    facets,
  );
}

/** A menu of a column's values, where they are few. */
function facet(name: string, column: number, values: readonly string[]): string {
  const distinct = [...new Set(values)];
  if (distinct.length < 2 || distinct.length > 50) return "";
  const options = distinct.map((value) => `<option value="${html(value)}">${html(value)}</option>`).join("");
  return `<select data-column="${column}" aria-label="Choose among ${name}"><option value="">All ${name}</option>${options}</select>`;
}

function dataPath(steps: readonly DataStep[]): string {
  const items = steps.map(
    ({ file, line, function: name, note, code }) =>
      `<li>${html(note)} <small>${html(name)}, ${html(file)}:${line}</small><samp>${html(code)}</samp></li>`,
  );
  return items.length > 0 ? `<ol class="path" aria-label="The way of the data">${items.join("")}</ol>` : "";
}

function finding(item: Finding): string {
  const severity = severityOf(item);
  const rank = severityRank(severity);
  const doubt = marksOf(item)
    .map((mark) => `<em class="unsure">${mark}</em> `)
    .join("");
  let text = `<details><summary><span data-key="${rank}"><em class="s${rank}">${html(severity)}</em></span><span>${html(ruleOf(item))}</span>`;
  text += `<span class="place">${html(item.file)}:${item.line}</span><span class="message">${doubt}${html(item.message)}</span></summary><div>`;
  text += dataPath(pathOf(item) ?? []);
  const code = codeOf(item);
  if (code) text += `${code.note ? `<p class="note">${code.note}</p>` : ""}${codeBlock(code)}`;
  text += "<dl>";
  for (const [label, fact] of factsOf(item)) text += `<dt>${html(label)}</dt><dd>${html(fact)}</dd>`;
  return `${text}</dl></div></details>`;
}
