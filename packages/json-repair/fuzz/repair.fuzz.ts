import { deepStrictEqual } from "node:assert";
import type { Target } from "@tooling/fuzz";
import { extractAllJson, extractJson, extractJsonText, repairJson } from "../src/index.js";
import { checked, REPLIES } from "./replies.js";

export const target: Target = {
  seeds: REPLIES,
  check(text) {
    const options = { finished: text.length % 2 === 0, marker: text.length % 7 === 0 ? "FINDINGS" : undefined };
    checked(text, () => repairJson(text, options));
    checked(text, () => extractAllJson(text, options));
    const value = checked(text, () => extractJson(text, options));
    const json = extractJsonText(text, options);
    deepStrictEqual(json.ok && JSON.parse(json.value), value.ok && value.value);
  },
};
