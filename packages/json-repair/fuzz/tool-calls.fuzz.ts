import type { Target } from "@tooling/fuzz";
import { extractToolCalls } from "../src/fit/index.js";
import { FORMS } from "../src/fit/tools/forms.js";
import { checked, REPLIES } from "./replies.js";

const tools = { f: { type: "object", properties: { a: { type: "number" }, b: { type: "string" } } } };

export const target: Target = {
  seeds: [...FORMS.map(({ example }) => example), '[f(a=1, b="x"), f(a=[1, {"c": None}])]', ...REPLIES.slice(0, 40)],
  check: (text) => checked(text, () => extractToolCalls(text, text.length % 2 === 0 ? { tools } : {})),
};
