import { ok } from "node:assert";
import { unwrap } from "@kit/core";
import { columnOf, type Target } from "@tooling/fuzz";
import { indexSource } from "../src/index.js";

export const target: Target = {
  seeds: columnOf("packages/code-extractor/src/fixtures/cases.jsonl", "source"),
  check(text) {
    const index = unwrap(indexSource(text));
    index.findCalls();
    const definitions = unwrap(index.listDefinitions());
    for (const { startLine, endLine } of definitions) ok(startLine >= 1 && startLine <= endLine);
    if (definitions[0]) index.extractFunction({ name: definitions[0].name, maxTokens: 60 });
  },
};
