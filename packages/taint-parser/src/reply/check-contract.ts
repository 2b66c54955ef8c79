import { capDiagnostics, type Diagnostic, quote } from "@kit/core";
import { repairJson } from "@kit/json-repair";
import * as z from "zod";
import type { Phase } from "./step.js";

type ContractCode = "contract-lines" | "contract-marker" | "contract-json" | "contract-key";

/** The marker before each line of a phase's reply, and the shape of its JSON. */
function linesOf(phase: Phase): readonly (readonly [marker: string, shape: z.ZodType])[] {
  const list = z.array(z.unknown());
  const rules = z.object({ rule_id: z.array(z.string()), others: z.array(z.string()) });
  const item = z.object({
    file: z.string(),
    line: z.int().min(1),
    function: z.string(),
    sink_function: z.string(),
    rule_matches: rules,
    why: z.string(),
  });
  const items = z.object({ items: z.array(item) });
  if (phase === "end")
    return [
      ["", z.object({ vulnerability_found: z.enum(["yes", "no"]) })],
      ["", z.object({})],
      ["END_FINDINGS=", items],
    ];
  return [
    [
      "",
      z.object({
        function: z.string(),
        propagation: list,
        sanitizers: list,
        sinks: list,
        evidence: list,
        rule_matches: rules,
      }),
    ],
    ["FINDINGS=", items],
  ];
}

const contracts: Partial<Record<Phase, ReturnType<typeof linesOf>>> = {};

/**
 * Every way in which a reply departs from the lines and keys that the prompt asks for. Blank lines and
 * further keys are allowed. It tells how well a model follows the format; `parseReply` reads far more.
 */
export function checkContract(reply: unknown, phase: Phase): Diagnostic<ContractCode>[] {
  contracts[phase] ??= linesOf(phase);
  const expected = contracts[phase];
  const lines = (typeof reply === "string" ? reply.split("\n") : [])
    .map((text, i) => ({ text: text.trim(), line: i + 1 }))
    .filter(({ text }) => text);
  const diagnostics: Diagnostic<ContractCode>[] = [];
  const report = (code: ContractCode, message: string, place: Partial<Diagnostic>): void =>
    void diagnostics.push({ ...place, code, severity: "error", message });

  if (lines.length !== expected.length) {
    report("contract-lines", `Expected ${expected.length} lines of text, got ${lines.length}.`, {
      line: lines[expected.length]?.line ?? lines.at(-1)?.line ?? 1,
    });
  }
  for (const [i, { text, line }] of lines.slice(0, expected.length).entries()) {
    const [marker, shape] = expected[i] as (typeof expected)[number];
    const json = repairJson(text.slice(marker.length));
    if (!text.startsWith(marker))
      report("contract-marker", `This line must start with ${marker}, got ${quote(text)}.`, { line });
    else if (!json.ok || json.diagnostics.some(({ code }) => code !== "suspect-escape")) {
      report("contract-json", `This line must hold one valid JSON object, got ${quote(text)}.`, { line });
    } else {
      for (const { message, path } of shape.safeParse(json.value).error?.issues ?? []) {
        report(
          "contract-key",
          `${path.length > 0 ? `"${path.join(".")}"` : "This line"} is not as asked: ${message}.`,
          { line, path: path as (string | number)[] },
        );
      }
    }
  }
  return capDiagnostics(diagnostics);
}
