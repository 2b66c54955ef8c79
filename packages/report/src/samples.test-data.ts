// Reports for the tests and the benchmark.
import type { Finding } from "@kit/core";
import type { Report } from "./report.js";

export function sampleFinding(i: number, change: Partial<Finding> = {}): Finding {
  const line = 10 + (i % 900);
  const rule = ["weak_input_validation", "unencrypted_output", "shared_memory_overwrite"][i % 3] as string;
  const text = `\tsize_t n = params[0].memref.size;\n\tTEE_MemMove(key_${i}, params[0].memref.buffer, n);\n\treturn TEE_SUCCESS;`;
  return {
    id: `ta/file${i % 50}.c:load_${i}:${rule}:${line >> 1}`,
    chain: ["invoke", `load_${i}`, "TEE_MemMove"],
    function: `load_${i}`,
    sink_function: "TEE_MemMove",
    category: rule,
    file: `ta/file${i % 50}.c`,
    line,
    message: `The length n comes from params[0] and is never compared with the size of key_${i}.`,
    phase: "end",
    rule_matches: { rule_id: [rule], others: [] },
    meta: {
      severity: ["high", "medium", "low", "critical"][i % 4],
      grounding: "confirmed",
      code: { start_line: line - 1, text },
    },
    ...change,
  };
}

/** Every kind of section, with each piece of text passed through `text`. */
export function everySection(text: (plain: string) => string): Report {
  const rules = { rule_id: [text("rule")], others: [text("tag")] };
  const named = {
    chain: [text("entry")],
    function: text("load"),
    sink_function: text("copy"),
    category: text("memory"),
    file: text("ta/keys.c"),
  };
  const meta = { severity: text("high"), code_excerpt: text("copy(a, b);"), [text("evidence")]: text("line 3") };
  return {
    title: text("Prompt comparison"),
    verdict: { tone: "unsure", text: text("Too close to call.") },
    generated_at: text("2026-01-02"),
    sections: [
      {
        kind: "figures",
        figures: [
          { label: text("Logs"), value: 12_345 },
          { label: text("Best"), value: text("strict"), tone: "good" },
        ],
      },
      { kind: "text", title: text("Method"), note: text("A note."), text: text("Each prompt ran thirty times.") },
      {
        kind: "bars",
        title: text("Accuracy"),
        unit: "percent",
        bars: [
          { label: text("strict"), value: 0.82, interval: [0.74, 0.9] },
          { label: text("persona"), value: 0.4, interval: [0.3, 0.52] },
        ],
      },
      {
        kind: "bars",
        title: text("Change"),
        bars: [
          { label: text("up"), value: 3 },
          { label: text("down"), value: -1.5 },
        ],
      },
      {
        kind: "heatmap",
        title: text("By field"),
        unit: "percent",
        rows: [text("host"), text("port")],
        columns: [text("strict"), text("persona")],
        values: [
          [1, 0.25],
          [null, 0],
        ],
      },
      {
        kind: "matrix",
        title: text("Cases"),
        unit: "percent",
        rows: [text("invoice")],
        columns: [text("strict"), text("persona")],
        detail_columns: [text("Field"), text("Got")],
        cells: [
          [
            {
              value: 0.5,
              mark: text("pending"),
              details: [
                {
                  title: text("Run 1"),
                  note: text("Repaired."),
                  rows: [{ cells: [text("total"), text("12")], tone: "bad" }],
                  text: text("{}"),
                },
              ],
            },
            null,
          ],
        ],
      },
      {
        kind: "table",
        title: text("Runs"),
        columns: [text("Name"), text("Score")],
        rows: [
          [text("beta"), 10],
          [text("alpha"), -1.5],
          [text("gamma"), 9],
        ],
      },
      { kind: "code", title: text("Source"), text: `int a;\n${text("copy(a);")}`, start_line: 9, marked_line: 10 },
      {
        kind: "findings",
        title: text("Findings"),
        findings: [
          sampleFinding(0, { ...named, message: text("Unchecked."), rule_matches: rules, meta }),
          sampleFinding(1, { file: `${named.file}2` }),
          sampleFinding(2, {
            file: named.file,
            meta: {
              data_path: [{ ...named, line: 3, note: text("it goes into n"), code: text("n = size;") }],
              review: { verdict: "doubted", reason: text("Line 2 bounds it.") },
            },
          }),
        ],
      },
    ],
  };
}

export const HOSTILE: readonly string[] = [
  "</script><script>alert(1)</script>",
  '"><img src=x onerror=alert(1)></title></pre></details>',
  "[x](javascript:alert(1)) ![](http://127.0.0.1:9/a.png) <http://127.0.0.1:9> www.example.com a@example.com",
  "a | b \\| c",
  "```\n# heading\n````",
  "=1+1",
  "one\n\n- two\r\n===",
  "*a* _b_ __c__ ~~d~~ `e` &amp; <b>f</b> $g$ :smile: [^1] \\",
  "1. item",
  "> quote #",
];
