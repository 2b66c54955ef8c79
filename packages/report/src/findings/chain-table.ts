// The table of call chains, with a model's verdict on each.

import { isRecord } from "@kit/core";
import type { Table } from "../report.js";
import { outline } from "../wording.js";
import type { Chain } from "./analysis.js";

const VERDICT_ORDER = { vulnerable: 0, inconclusive: 1, safe: 2 } as const;

export function chainTable(chains: readonly Chain[]): Table {
  const named = chains.some(({ chain }) => chain?.length);
  const keyOf = ({ sink, chain }: Chain): string => JSON.stringify([sink, chain]);
  const counts = new Map<string, number>();
  for (const key of chains.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const rows = chains
    .toSorted((a, b) => VERDICT_ORDER[a.verdict] - VERDICT_ORDER[b.verdict])
    .map(({ verdict, sink, chain, definitions, reason, details }) => [
      verdict,
      sink ? `${sink.name ? `${sink.name} at ` : ""}${sink.file}:${sink.line}` : "",
      ...(named ? [describeChain(chain, counts.get(keyOf({ verdict, sink, chain })) === 1 ? [] : definitions)] : []),
      [reason, describeDetails(details)].filter(Boolean).join("\n"),
    ]);
  return { kind: "table", title: "Chains", columns: ["Verdict", "Sink", ...(named ? ["Chain"] : []), "Details"], rows };
}

/** Places are given for chains whose names alone do not tell them apart. */
function describeChain(names: Chain["chain"] = [], places: Chain["definitions"] = []): string {
  return names.map((name, i) => (places[i] ? `${name} (${places[i].file}:${places[i].line})` : name)).join(" → ");
}

/** The model's reason leads, since a long cell shows its first line alone. */
function describeDetails(details: unknown): string {
  if (!isRecord(details)) return outline(details ?? "");
  const lead = ["decision_rationale", "why_no_vulnerability", "taint_flow_summary"].find(
    (key) => details[key] && typeof details[key] === "string",
  );
  return lead ? `${details[lead]}\n${outline({ ...details, [lead]: undefined })}`.trimEnd() : outline(details);
}
