// One item of a reply as a finding.
import { type Finding, isRecord, quote } from "@kit/core";
import { withId } from "../findings/identity.js";
import { openSource } from "../program/sources.js";
import type { ReplyCode } from "./codes.js";
import type { ReplyOptions } from "./step.js";

const LAST_LINE = 1_000_000;
const PLACEHOLDER = /^<[^<>]*>$/;
const NO_FILE = /^(?:|unknown|n\/a|none|null|\?|<[^<>]*>)$/i;
/** What Kit itself writes to `meta`. A model's key of such a name gets the prefix `model_`, so it cannot vouch for itself. */
const OWN_KEYS =
  /^(?:code|fallback|grounding|moved_from|chain_calls|data_path|review|baseline|(?:file|line)_coerced|original_(?:file|line)|merged_\w+)$/;

/** Undefined for an item that is dropped. `severity` is that of the verdict, for an item that gives none. */
export function readItem(
  given: unknown,
  options: ReplyOptions,
  severity: string | undefined,
  warn: (code: ReplyCode, message: string) => void,
): Finding | undefined {
  const item = typeof given === "string" && given.trim() ? { why: given } : given;
  if (!isRecord(item) || Object.keys(item).length === 0) {
    warn("item-unreadable", "Dropped an item that says nothing. Each item is an object with file, line and why.");
    return undefined;
  }
  const rest = new Map(Object.entries(item));
  /** Takes a key that holds text. One that holds anything else stays for `meta`. */
  function take(key: string): string | undefined {
    const value = rest.get(key);
    if (typeof value !== "string" && value != null) return undefined;
    rest.delete(key);
    return value?.trim() ? value : undefined;
  }

  const message = take("why") ?? take("message") ?? "";
  const named = typeof item.file === "string" ? item.file.trim() : "";
  if (named.toLowerCase() === "<path>" || (PLACEHOLDER.test(named) && PLACEHOLDER.test(message))) {
    warn(
      "template-item",
      `Dropped an item that repeats the template (file ${quote(named)}). Give the real file and line.`,
    );
    return undefined;
  }
  const { sink } = options;
  const meta: Record<string, unknown> = {};
  const file = NO_FILE.test(named) ? sink.file : named;
  if (file !== named) {
    warn("file-coerced", "An item names no file, so the sink's file was used.");
    Object.assign(meta, { file_coerced: true }, item.file !== undefined && { original_file: item.file });
  }
  let line = firstNumber(item.line);
  const lastLine = (options.sources && openSource(options.sources, file))?.lines.lineCount() ?? LAST_LINE;
  if (!Number.isInteger(line) || line < 1 || line > lastLine) {
    const said =
      item.line === undefined
        ? "missing"
        : Number.isNaN(line)
          ? "not a number"
          : `${line}, not within 1 to ${lastLine}`;
    warn("line-coerced", `An item's line is ${said}, so the sink's line was used.`);
    Object.assign(meta, { line_coerced: true }, item.line !== undefined && { original_line: item.line });
    line = sink.line;
  }
  rest.delete("file");
  rest.delete("line");

  const rules = takeRules(rest);
  const finding = {
    chain: options.chain ?? [],
    function: take("function") ?? options.function ?? "",
    sink_function: take("sink_function") ?? sink.name,
    category: take("category") ?? rules.rule_id[0] ?? "other",
  };
  const known = { severity: take("severity") ?? severity, code_excerpt: take("code_excerpt") };
  const unknown = [...rest].map(([key, value]) => [
    OWN_KEYS.test(key) || Object.hasOwn(known, key) ? `model_${key}` : key,
    value,
  ]);
  const extra = Object.fromEntries([...unknown, ...Object.entries(known).filter(([, value]) => value !== undefined)]);
  return withId({
    ...finding,
    file,
    line,
    message,
    phase: options.phase,
    rule_matches: rules,
    meta: { ...extra, ...meta },
  });
}

/** The first number of `65`, `"L65"`, `"65-70"` or `[65, 66]`. In `"aes256.c:65"` it is the one after the file. */
function firstNumber(line: unknown): number {
  const first: unknown = Array.isArray(line) ? line[0] : line;
  if (typeof first !== "string") return typeof first === "number" ? first : Number.NaN;
  const text = first.slice(0, 500).normalize("NFKC");
  return Number((/\.[a-z+]{1,4}:\s*L?(\d+)/i.exec(text) ?? /(^-\d+|\d+)/.exec(text))?.[1]);
}

/** The first of `rule_matches`, `rule_id` and `rule` that names any. One that says more stays for `meta`. */
function takeRules(rest: Map<string, unknown>): Finding["rule_matches"] {
  const matches = rest.get("rule_matches");
  const { rule_id: listed, others, ...unknown } = isRecord(matches) ? matches : { rule_id: matches, others: [] };
  const sources = [
    ["rule_matches", listed],
    ["rule_id", rest.get("rule_id")],
    ["rule", rest.get("rule")],
  ] as const;
  const rules = sources.map(([, value]) => ruleNames(value)).find((names) => names.length > 0) ?? [];
  const taken = new Set(rules);
  const tags = [others ?? []].flat();
  for (const [key, value] of sources) {
    const allText = [value ?? []].flat().every((name) => typeof name === "string");
    const whole =
      key !== "rule_matches" || (Object.keys(unknown).length === 0 && tags.every((tag) => typeof tag === "string"));
    if (allText && whole && ruleNames(value).every((name) => taken.has(name))) rest.delete(key);
  }
  return { rule_id: rules, others: tags.filter((tag) => typeof tag === "string") };
}

function ruleNames(value: unknown): string[] {
  const names = [value].flat().flatMap((name) => (typeof name === "string" ? name.split("|") : []));
  return [...new Set(names.map((name) => name.trim()).filter(Boolean))];
}
