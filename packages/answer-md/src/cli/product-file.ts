import { printDiagnostics, readText, UsageError } from "@tooling/command";
import * as z from "zod";
import { MAX_LENGTH } from "../answer.js";
import { type ChatProduct, SELECTOR_KEYS } from "../capture/conversation/products.js";

const text = z.string().min(1);
const productShape = z.strictObject({
  ...Object.fromEntries(SELECTOR_KEYS.map((key) => [key, text.optional()])),
  name: text,
  question: text,
  answer: text,
  numberedBy: text.optional(),
});

export async function readProduct(file: string): Promise<ChatProduct> {
  const read = await readText(file, MAX_LENGTH);
  printDiagnostics(read.diagnostics, file);
  if (!read.ok) throw new UsageError("The file given as --product cannot be read.");
  try {
    return productShape.parse(JSON.parse(read.value));
  } catch (error) {
    throw new UsageError(
      `${file} does not describe a product: ${error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message}`,
    );
  }
}
