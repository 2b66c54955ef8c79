/** The built-in rules that fit a program. */
export function defaultRules(texts: Iterable<string>): "optee" | "c" {
  return [...texts].some((text) => text.includes("TEE_Param")) ? "optee" : "c";
}
