// The marks are inline SVG. Labels are HTML, so that a long one wraps at any width.
import type { Bars, HeatMap } from "../report.js";
import { formatInterval, formatNumber } from "../wording.js";
import { html } from "./escape.js";

/** Maps values to 0..1. The scale includes zero, and 100% for rates. */
export function scaleOf(values: readonly (number | null)[], unit: "percent" | undefined): (value: number) => number {
  let [least, most] = [0, unit ? 1 : 0];
  for (const value of values) [least, most] = [Math.min(least, value ?? 0), Math.max(most, value ?? 0)];
  return (value) => (value - least) / (most - least || 1);
}

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

export function barChart({ bars, unit }: Bars): string {
  const scale = scaleOf(
    bars.flatMap(({ value, interval }) => [value, ...(interval ?? [])]),
    unit,
  );
  const items = bars.map((bar) => {
    const [from, to] = [scale(Math.min(0, bar.value)), scale(Math.max(0, bar.value))];
    let marks = `<rect class="track" y="3" width="100%" height="10" rx="2"/><rect class="bar" x="${percent(from)}" y="3" width="${percent(to - from)}" height="10" rx="2"/>`;
    if (bar.interval) {
      const [low, high] = bar.interval.map((end) => percent(scale(end)));
      marks += `<line x1="${low}" x2="${high}" y1="8" y2="8"/><line x1="${low}" x2="${low}" y1="1" y2="15"/><line x1="${high}" x2="${high}" y1="1" y2="15"/>`;
    }
    const interval = bar.interval ? ` <small>${formatInterval(bar, unit)}</small>` : "";
    return `<li><span>${html(bar.label)}</span> <b>${formatNumber(bar.value, unit)}${interval}</b><svg height="16" aria-hidden="true">${marks}</svg></li>`;
  });
  return `<ul class="bars">${items.join("")}</ul>`;
}

export function heatMap({ rows, columns, values, unit, higher_is_better: isScore }: HeatMap): string {
  const scale = scaleOf(values.flat(), unit);
  const cell = (value: number | null): string => {
    if (value === null) return '<td><span aria-label="no data">–</span></td>';
    if (isScore)
      return `<td><b class="score" style="--share:${scale(value).toFixed(2)}">${formatNumber(value, unit)}</b></td>`;
    // The fill stays pale enough for the text on it.
    const fill = `<rect class="bar" width="100%" height="100%" rx="4" fill-opacity="${(0.04 + 0.56 * scale(value)).toFixed(2)}"/>`;
    return `<td><svg height="32">${fill}<text x="50%" y="21">${formatNumber(value, unit)}</text></svg></td>`;
  };
  const head = columns.map((column) => `<th scope="col">${html(column)}</th>`).join("");
  const body = rows
    .map((row, y) => `<tr><th scope="row">${html(row)}</th>${(values[y] ?? []).map(cell).join("")}</tr>`)
    .join("");
  return `<div class="scroll" tabindex="0"><table class="heat"><thead><tr><td></td>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}
