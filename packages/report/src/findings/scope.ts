// What a scan looked at, and how much of that it followed.

import { formatCount } from "../wording.js";
import type { Analysis } from "./analysis.js";

export function countOf({ diagnostics = [] }: Analysis, wanted: string): number {
  return diagnostics.reduce((sum, each) => sum + (each.code === wanted ? (each.omitted ?? 1) : 0), 0);
}

export function describeScope({ source_folder: folder, scan_scope: scope, statistics }: Analysis): string {
  const { files } = statistics?.trace ?? {};
  const what = files === undefined ? "Scanned" : `Scanned ${formatCount(files, "file")}`;
  const where = folder ? ` in ${folder}` : "";
  return [
    `${what}${where}${scope ? `, with the rules ${scope.rules}` : ""}.`,
    scope?.excluded && `Excluded: ${scope.excluded.join(", ")}.`,
    scope?.disabled && `Turned off: ${scope.disabled.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
