// What a model's replies cost, and how far they can be relied on.

import type { Finding } from "@kit/core";
import type { Figures } from "../report.js";
import { formatNumber } from "../wording.js";
import type { Analysis } from "./analysis.js";

export function reliability({ findings, statistics }: Analysis): Figures | false {
  const count = (holds: (meta: Finding["meta"]) => unknown): number =>
    findings.filter(({ meta }) => holds(meta)).length;
  const replies = statistics?.trace && statistics.replies?.calls === 0 ? undefined : statistics?.replies;
  const grounded = count((meta) => meta.grounding) > 0;
  const figures = [
    ...(replies
      ? [
          { label: "Replies", value: replies.calls },
          { label: "Repaired", value: replies.repaired },
          { label: "Unreadable", value: replies.refused },
        ]
      : []),
    ...[
      { label: "File assumed", value: count((meta) => meta.file_coerced) },
      { label: "Line assumed", value: count((meta) => meta.line_coerced) },
    ].filter(({ value }) => value > 0),
    ...(grounded
      ? Object.entries({
          confirmed: "Confirmed in the source",
          moved: "Moved to the right line",
          "not-found": "Not found in the source",
          unchecked: "Unchecked",
        })
      : []
    ).map(([state, label]) => ({ label, value: count((meta) => meta.grounding === state) })),
  ];
  const repairs = Object.entries(replies?.repairs ?? {}).map(([code, times]) => `${code} ×${formatNumber(times)}`);
  const note = [
    repairs.length > 0 && `Repairs: ${repairs.join(", ")}.`,
    findings.length > 0 &&
      !grounded &&
      !statistics?.trace &&
      "The findings are the model's claims, not checked against the source.",
  ]
    .filter(Boolean)
    .join(" ");
  return figures.length > 0 && { kind: "figures", title: "Reliability", ...(note && { note }), figures };
}

export function cost({ tokens, cache }: NonNullable<Analysis["statistics"]>): Figures | false {
  const figures = [
    ...(tokens
      ? [
          { label: "Model calls", value: tokens.calls },
          { label: "Input tokens", value: tokens.input },
          { label: "Output tokens", value: tokens.output },
        ]
      : []),
    ...(cache
      ? [{ label: "Cache hits", value: `${formatNumber(cache.hits)} of ${formatNumber(cache.requests)}` }]
      : []),
  ];
  return (
    figures.length > 0 && {
      kind: "figures",
      title: "Cost",
      ...(tokens?.estimated && { note: "Token counts are estimates." }),
      figures,
    }
  );
}
