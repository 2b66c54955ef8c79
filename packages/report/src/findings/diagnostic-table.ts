import type { Diagnostic } from "@kit/core";
import type { Table } from "../report.js";
import { DIAGNOSTICS } from "./outcome.js";

const PLACES_SHOWN = 3;

/** Diagnostics that say the same are one row, with the first few places. */
export function diagnosticTable(diagnostics: readonly Diagnostic[]): Table {
  const groups = new Map<string, { first: Diagnostic; count: number; places: Set<string> }>();
  for (const diagnostic of diagnostics) {
    const { code, severity, message, file, line, omitted = 1 } = diagnostic;
    const key = `${severity} ${code} ${message}`;
    const group = groups.get(key) ?? { first: diagnostic, count: 0, places: new Set() };
    groups.set(key, group);
    group.count += omitted;
    if (group.places.size <= PLACES_SHOWN)
      group.places.add([file, line].filter((part) => part !== undefined).join(":"));
  }
  const order = { error: 0, warning: 1, info: 2 } as const;
  const rows = [...groups.values()]
    .sort((a, b) => order[a.first.severity] - order[b.first.severity])
    .map(({ first, count, places }) => [
      first.severity,
      first.code,
      count,
      first.message,
      [...places].map((place, i) => (i < PLACES_SHOWN ? place : "…")).join(", "),
    ]);
  return { kind: "table", title: DIAGNOSTICS, columns: ["Severity", "Code", "Count", "Message", "Where"], rows };
}
