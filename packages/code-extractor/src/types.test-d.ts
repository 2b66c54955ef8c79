import { expectTypeOf, test } from "vitest";
import type { FullIndex, indexSource, SourceIndex } from "./index.js";
import type { Extractor } from "./node/index.js";

test("an index of one's own needs no listDefinitions, and Kit's have it", () => {
  expectTypeOf<Omit<SourceIndex, "listDefinitions">>().toExtend<SourceIndex>();
  type ValueOf<Given> = Given extends { value: infer Value } ? Value : never;
  expectTypeOf<ValueOf<ReturnType<typeof indexSource | Extractor["open"]>>>().toEqualTypeOf<FullIndex>();
});
