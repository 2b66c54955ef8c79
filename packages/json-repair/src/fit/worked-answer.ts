// Asked for `{ reasoning, answer }`, a model may write its reasoning as text, and end with "The final answer is: 16".
import { isRecord, quote } from "@kit/core";
import type { JsonObject } from "../json-object.js";
import type { Remark } from "./fit.js";
import { nameFor } from "./keys.js";
import { looseKey } from "./loose.js";
import { branchesOf, hasKind, type ObjectShape, type Shape } from "./shape.js";

/** The keys that are known to hold the way to an answer. */
const REASONING_KEY = /^(?:reasoning|explanation|rationale|thoughts?|thinking|analysis|steps|work|chainofthought)$/;
const ENDING_LENGTH = 400;
const HEADING = /^[#*\s]*(\p{L}+)\**:\**/u;
const SIGN_OFF = /\.? I hope it is correct\.?$/;
const LABEL =
  /(?:^|\n|\. |(?<=\$)\.|(?<=:[*\s]{1,9}))[#* \t]*(?:(?:so|thus|hence|therefore),? )?(?:the )?(?:final )?["*`]*([\p{L}_]+)["*`]*(?: is)?(?:\**:[*\s]*|\s+(?=(?:\$+|\\[([])\s*\\boxed)|(?<= is) (?=[-$]?\d|(?:\(?[a-z]\)?|yes|no|true|false)\.?\s*$))/giu;
/** Each has what it wraps as its group. */
const WRAPPINGS = [/^\*\*(.+)\*\*$/s, /^\$+([^$]+)\$+$/, /^\\[([](.+)\\[)\]]$/s, /^\\boxed\{(.+)\}$/s, /^"([^"]*)"$/];

/** The shape's key for reasoning, and its only other key that is needed. */
function keysOf(shape: Shape): { object: ObjectShape; reasoning: string; answer: string } | undefined {
  const object = branchesOf(shape).find((branch) => branch.kind === "object");
  const [reasoning] =
    [...(object?.properties ?? [])].find(
      ([name, part]) => REASONING_KEY.test(looseKey(name)) && hasKind(part, "string"),
    ) ?? [];
  const [answer, other] = [...(object?.required ?? [])].filter((name) => name !== reasoning);
  return object && reasoning && answer && !other ? { object, reasoning, answer } : undefined;
}

/** The object that a text amounts to, if its last line has the answer's key as a label. */
export function readWorkedAnswer(text: string, shape: Shape): JsonObject | undefined {
  const keys = keysOf(shape);
  if (!keys) return undefined;
  const from = Math.max(0, text.length - ENDING_LENGTH);
  const label = [...text.slice(from).matchAll(LABEL)].findLast(
    ([, word = ""]) => nameFor(word, keys.object) === keys.answer,
  );
  if (!label) return undefined;
  const answer = unwrapped(text.slice(from + label.index + label[0].length).replace(SIGN_OFF, ""));
  // The sign that ends the sentence before the label is the reasoning's.
  const before = text.slice(0, from + label.index + Number(label[0].startsWith(".")));
  const [heading = "", word = ""] = HEADING.exec(before) ?? [];
  const reasoning = before.slice(nameFor(word, keys.object) === keys.reasoning ? heading.length : 0).trim();
  if (!reasoning || !answer || /\n|^"[^"]*$/.test(answer)) return undefined;
  return Object.fromEntries([
    [keys.reasoning, reasoning],
    [keys.answer, answer],
  ]);
}

function unwrapped(written: string): string {
  // A full stop after a word may be the answer's own.
  const text = written.trim().replace(/^`+|`+[,.]?$|(?<=[\d$}\])*])\.$/g, "");
  const inner = WRAPPINGS.map((pattern) => pattern.exec(text)?.[1]).find((each) => each !== undefined);
  if (inner === undefined || !isBalanced(inner)) return text;
  return text.startsWith('"') ? inner : unwrapped(inner);
}

/** `\boxed{1} or \boxed{2}` is not one box. */
function isBalanced(text: string): boolean {
  let depth = 0;
  return [...text].every((sign) => {
    depth += Number(sign === "{") - Number(sign === "}");
    return depth >= 0;
  });
}

/** For an object that lacks its answer, as the model wrote that at the end of the reasoning. */
export function withAnswerMovedOut(value: unknown, shape: Shape): { value: JsonObject; remark: Remark } | undefined {
  const keys = keysOf(shape);
  if (!keys || !isRecord(value) || Object.keys(value).some((key) => nameFor(key, keys.object) === keys.answer))
    return undefined;
  const reasoning = value[keys.reasoning];
  if (typeof reasoning !== "string") return undefined;
  // In `Answer: "8"` the last quote closed the reasoning too.
  const parts = readWorkedAnswer(
    /: *\**\s*"[^"\n]*$/.test(reasoning.slice(-ENDING_LENGTH))
      ? `${reasoning.replace(/\\$/, "")}"`
      : reasoning.trimEnd(),
    shape,
  );
  const message = `Took it from the end of ${quote(keys.reasoning)}.`;
  return (
    parts && { value: { ...value, ...parts }, remark: { step: keys.answer, inner: [{ code: "moved-key", message }] } }
  );
}
