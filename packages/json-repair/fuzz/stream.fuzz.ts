import type { Target } from "@tooling/fuzz";
import { createJsonStream } from "../src/index.js";
import { chunksOf } from "../src/replies.test-data.js";
import { checked, REPLIES } from "./replies.js";

export const target: Target = {
  seeds: REPLIES,
  check: (text) =>
    checked(text, () => {
      const stream = createJsonStream({ marker: text.length % 7 === 0 ? "FINDINGS" : undefined });
      for (const chunk of chunksOf(text, [1 + (text.length % 5), 9, 30])) {
        stream.push(chunk);
        stream.value();
      }
      return stream.end();
    }),
};
