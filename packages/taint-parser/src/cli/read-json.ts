import { type Diagnostic, fail, ok, type Result } from "@kit/core";
import { readText } from "@tooling/command";
import * as z from "zod";

const MAX_BYTES = 256 * 2 ** 20;

/** A file that is given as an option. `text` is as it was written, but for its line ends. */
export async function readJsonFile<T>(file: string, shape: z.ZodType<T>): Promise<Result<{ data: T; text: string }>> {
  const input = await readText(file, MAX_BYTES);
  const diagnostics = input.diagnostics.map((each) => ({ ...each, file }));
  if (!input.ok) return fail(diagnostics);
  try {
    const data = shape.parse(JSON.parse(input.value));
    return ok({ data, text: input.value.replaceAll("\r\n", "\n").trim() }, diagnostics);
  } catch (error) {
    const { message, path } = ((error instanceof z.ZodError && error.issues[0]) || error) as Pick<
      Diagnostic,
      "message" | "path"
    >;
    return fail({
      code: "invalid-input",
      severity: "error",
      message: `Cannot read this file: ${message}.`,
      file,
      path,
    });
  }
}
