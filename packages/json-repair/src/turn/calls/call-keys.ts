// The keys by which JSON names a call.

export const NAME_KEYS: readonly string[] = ["name", "tool_name", "tool", "function"];
export const ARGUMENT_KEYS: readonly string[] = ["arguments", "parameters", "args", "input"];
export const ID_KEYS: readonly string[] = ["id", "call_id", "tool_call_id"];
/** Each holds a call, or a list of them, as in the messages of openai. */
export const WRAPPER_KEYS: readonly string[] = ["tool_calls", "function_call", "function"];
/** Broken JSON with one of these is a broken call. */
export const TELLING_KEYS: readonly string[] = ["arguments", "parameters", "tool_calls"];
/** Any other key beside the arguments is a stray one. */
export const OTHER_KEYS: readonly string[] = ["type", "index", "thought", "reasoning"];

/** Those that an object may start with and be a call. One that starts with another is shown as it arrives. */
export const firstKeys = (): string[] => [
  ...NAME_KEYS,
  ...ARGUMENT_KEYS,
  ...ID_KEYS,
  ...WRAPPER_KEYS,
  "type",
  "index",
  "role",
];

/** Whether JSON text, which may be broken, has one of these keys. */
export function mentionsKey(json: string, keys: readonly string[]): boolean {
  return keys.some((key) => json.includes(`"${key}"`) || json.includes(`'${key}'`));
}
