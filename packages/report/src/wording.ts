// Numbers and values as the formats for people show them.
import { counted, percentOf } from "@tooling/text";
import type { Bars, Cell } from "./report.js";

const DECIMAL = new Intl.NumberFormat("en-US", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
});

export function formatNumber(value: number, unit?: "percent"): string {
  return unit ? `${percentOf(value)}%` : DECIMAL.format(value);
}

export function formatValue(value: number | null, unit?: "percent"): string {
  return value === null ? "–" : formatNumber(value, unit);
}

export function formatInterval({ interval }: Bars["bars"][number], unit?: "percent"): string {
  return interval ? `${formatNumber(interval[0], unit)} to ${formatNumber(interval[1], unit)}` : "";
}

export function formatFigure(value: string | number): string {
  return typeof value === "number" ? formatNumber(value) : value;
}

export function formatCell(cell: Cell | undefined): string {
  return String(cell ?? "");
}

/** A cell with several lines and this much text is folded under its first line. */
export function foldCell(text: string): readonly [summary: string, rest: string] | undefined {
  const lineBreak = text.length > 200 ? text.indexOf("\n") : -1;
  return lineBreak > 0 ? [text.slice(0, lineBreak), text.slice(lineBreak + 1)] : undefined;
}

/** Any JSON value as lines of `key: value`, indented by level. */
export function outline(value: unknown, indent = ""): string {
  if (typeof value !== "object" || value === null) return String(value);
  const deeper = indent.length < 16 ? `${indent}  ` : indent;
  return Object.entries(value)
    .filter(([, item]) => item !== "" && item != null && (typeof item !== "object" || Object.keys(item).length > 0))
    .map(([key, item]) => {
      const label = Array.isArray(value) ? "-" : `${key}:`;
      if (typeof item !== "object") return `${indent}${label} ${item}`;
      return label === "-"
        ? `${indent}- ${outline(item, deeper).trimStart()}`
        : `${indent}${label}\n${outline(item, deeper)}`;
    })
    .join("\n");
}

/** A visible sign for a control character, which a page would drop and a terminal obey. */
export function controlPicture(control: string): string {
  return String.fromCharCode(0x2400 + control.charCodeAt(0));
}

/** With its thousands grouped, as all of a report's numbers are. */
export const formatCount = (count: number, one: string, many?: string): string =>
  counted(count, one, many, formatNumber);
