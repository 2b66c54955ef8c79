import type { Diagnostic } from "@kit/core";

/** Every repair, with its severity and message. `info` leaves no doubt about the value; `warning` does. */
export const REPAIRS = {
  "trailing-comma": ["info", "Removed a comma before a closing bracket."],
  "missing-comma": ["info", "Added a missing comma."],
  "extra-comma": ["info", "Removed a comma that separates nothing."],
  semicolon: ["info", 'Read ";" as a comma.'],
  "missing-colon": ["info", "Added a missing colon after a key."],
  "wrong-colon": ["info", 'Read "=", "=>" or a doubled colon as one colon.'],
  "missing-bracket": ["warning", "Added a missing bracket."],
  "extra-bracket": ["warning", "Removed a surplus bracket."],
  "wrong-bracket": ["warning", "Replaced a bracket of the wrong kind."],
  "unquoted-key": ["info", "Put a key in double quotes."],
  "wrong-quotes": ["info", "Changed other quotes to double quotes."],
  "full-width": ["info", "Read a full-width character as its ASCII form."],
  "odd-space": ["info", "Removed a kind of space that JSON does not allow."],
  comment: ["info", "Removed a comment."],
  "foreign-literal": ["info", "Read a Python spelling as true, false or null."],
  tuple: ["info", "Read a tuple as an array."],
  "number-spelling": ["info", "Respelled a number as JSON."],
  concatenation: ["info", 'Joined strings that had "+" between them.'],
  "doubled-quotes": ["info", "Read each doubled quote as one, as in a cell of a CSV file."],
  markdown: ["info", "Removed Markdown from a key: asterisks for bold, or the backslash before an underscore."],
  set: ["warning", "Read values in braces, with no keys, as an array."],
  "split-number": ["warning", "Read as two numbers what may be one, with its digits in groups."],
  "lost-braces": ["warning", "Read keys with no braces around them as an object. Nothing shows that it is whole."],
  remark: ["warning", "Dropped a remark in parentheses after a value."],
  "not-a-json-value": ["warning", "JSON has no NaN, Infinity or undefined. Read it as null."],
  "unquoted-string": ["warning", "Read text without quotes as a string."],
  "control-character": ["info", "Escaped a raw line break, tab or other control character in a string."],
  "inner-quote": ["warning", "Read a quote that was not escaped as part of the string."],
  "missing-quote": ["warning", "Added a missing quote."],
  "extra-quote": ["warning", "Removed a quote that opens nothing."],
  "escaped-apostrophe": ["info", "Read \\' as an apostrophe."],
  "raw-backslash": [
    "warning",
    "Kept a backslash that starts no escape, and those of paths and LaTeX. Write each as \\\\.",
  ],
  "suspect-escape": [
    "warning",
    "What looks like LaTeX or a path became a control character, as JSON has it. For a backslash, write \\\\.",
  ],
  ellipsis: ["warning", 'Dropped "...", which stands for items that were left out. Give every item.'],
  truncated: ["warning", "The text ends before the value does. This is only the part that arrived."],
  "unsafe-number": ["warning", "This number is too large to be held exactly. Send it as a string."],
  "duplicate-key": ["warning", "This key is repeated. Its last value was kept."],
  "doubled-key": ["warning", "This key is written twice before one value. Removed the repeat."],
  "last-resort": ["warning", "This was repaired by the jsonrepair package, which does not list its changes."],
} as const;

export type RepairCode = keyof typeof REPAIRS;

/** Warnings about text that needed no change. */
export const NOTICES: readonly string[] = ["suspect-escape", "unsafe-number", "duplicate-key"];

export type RefusalCode = "too-deep" | "unreadable" | "ambiguous" | "missing-value";

export type JsonCode =
  | RepairCode
  | RefusalCode
  | "too-large"
  | "not-text"
  | "no-json"
  | "no-marker"
  | "unfinished-reasoning"
  | "several-values"
  | "only-example"
  | "surrounding-text"
  | "schema";

export type JsonDiagnostic = Diagnostic<JsonCode>;
