import type { Figures, Report, Section, Verdict } from "../report.js";
import { formatFigure } from "../wording.js";
import { barChart, heatMap } from "./charts.js";
import { html } from "./escape.js";
import { findingList } from "./findings.js";
import { codeBlock, table } from "./lists.js";
import { hasLinkedImages, matrix } from "./matrix.js";
import { SCRIPT, SCRIPT_HASH } from "./script.js";
import { STYLE } from "./style.js";

const policyFor = (images: string): string =>
  `default-src 'none'; script-src 'sha256-${SCRIPT_HASH}'; style-src 'unsafe-inline'; img-src ${images}; base-uri 'none'; form-action 'none'`;

export function renderHtml({ title, verdict, generated_at, sections }: Report): string {
  // Bar charts that follow each other share a row.
  const body = sections.map((section, i) => {
    const opens = section.kind === "bars" && sections[i - 1]?.kind !== "bars" ? '<div class="charts">' : "";
    const closes = section.kind === "bars" && sections[i + 1]?.kind !== "bars" ? "</div>" : "";
    const heading = `${section.title ? `<h2>${html(section.title)}</h2>` : ""}${section.note ? `<p class="note">${html(section.note)}</p>` : ""}`;
    return `${opens}<section id="section-${i}">${heading}${renderSection(section, i)}</section>${closes}`;
  });
  const showsFiles = sections.some((section) => section.kind === "matrix" && hasLinkedImages(section));
  // The empty icon keeps the browser from asking a server for one.
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(showsFiles ? "data: 'self' file:" : "data:")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${html(title)}</title>
<style>${STYLE}</style>
<script>${SCRIPT}</script>
</head>
<body>
<main>
<h1>${html(title)}</h1>${generated_at ? `<p class="note">${html(generated_at)}</p>` : ""}
${verdict ? `<p class="verdict ${html(verdict.tone)}">${verdictText(verdict, sections)}</p>` : ""}
${body.join("\n")}
</main>
</body>
</html>
`;
}

function verdictText({ text, link }: Verdict, sections: readonly Section[]): string {
  const [at, section] = [
    link ? text.indexOf(link.text) : -1,
    sections.findIndex(({ title }) => title === link?.section),
  ];
  if (!link || at < 0 || section < 0) return html(text);
  return `${html(text.slice(0, at))}<a href="#section-${section}">${html(link.text)}</a>${html(text.slice(at + link.text.length))}`;
}

function renderSection(section: Section, index: number): string {
  switch (section.kind) {
    case "figures":
      return figures(section);
    case "table":
      return table(section);
    case "bars":
      return barChart(section);
    case "heatmap":
      return heatMap(section);
    case "matrix":
      return matrix(section, index);
    case "code":
      return codeBlock(section);
    case "text":
      return `<p class="text">${html(section.text)}</p>`;
    case "findings":
      return findingList(section);
  }
}

function figures(section: Figures): string {
  const cards = section.figures.map(
    ({ label, value, tone = "" }) =>
      `<div class="${html(tone)}"><dt>${html(label)}</dt><dd>${html(formatFigure(value))}</dd></div>`,
  );
  return `<dl class="figures">${cards.join("")}</dl>`;
}
