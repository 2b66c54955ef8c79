import * as v from "valibot";
import { expectTypeOf, test } from "vitest";
import * as z from "zod";
import { createJsonStream, extractJson } from "./index.js";

test("a zod schema types the value", () => {
  const result = extractJson("", { schema: z.object({ line: z.string().transform(Number) }) });
  if (result.ok) expectTypeOf(result.value).toEqualTypeOf<{ line: number }>();
});

test("a valibot schema types the value, of a stream too", () => {
  const result = createJsonStream({ schema: v.object({ tags: v.array(v.string()) }) }).end();
  if (result.ok) expectTypeOf(result.value).toEqualTypeOf<{ tags: string[] }>();
});

test("without a schema the value is unknown, and a refusal has none", () => {
  const result = extractJson("");
  if (result.ok) expectTypeOf(result.value).toBeUnknown();
  else expectTypeOf(result).not.toHaveProperty("value");
});
