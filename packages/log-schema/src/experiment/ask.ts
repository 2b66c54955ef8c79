// The `extract` of an experiment file: the model's reply, fitted to the schema part by part.
import { fail } from "@kit/core";
import { fitJson } from "@kit/json-repair/fit";
import { FIELD_BY_FIELD } from "../fields/remarks.js";
import type { ExperimentOptions } from "../node/run-options.js";
import { type Caller, usageOf } from "./caller.js";
import type { Case } from "./cases/case-entry.js";
import type { Document } from "./cases/document.js";
import type { ModelVariant } from "./read-variant.js";
import { requestOf } from "./replies.js";

const CUT_OFF = {
  code: "cut-off",
  severity: "warning",
  message: "The server ended the reply. Raise max_tokens in the settings.",
};

/** Takes the secrets out of a text about a case. */
export type Hide = (text: string, about: Case) => string;

export function extractWith(
  caller: Caller,
  folder: string,
  hide: Hide,
): ExperimentOptions<Document, ModelVariant>["extract"] {
  return async (testCase, variant, { repeat, record }) => {
    record({ usage: { latencyMs: undefined } });
    const request = requestOf({ case: testCase, variant, repeat }, folder);
    const reply = await caller.ask(request, {
      name: variant.name,
      endpoint: variant,
      hide: (text) => hide(text, testCase),
    });
    const { text, truncated, withheld } = reply;
    record({ response: text, usage: usageOf(reply, variant) });
    if (withheld && !text.trim()) return fail({ code: "no-text", severity: "error", message: withheld });
    const fitted = fitJson(text, variant.schema, { finished: !truncated, ...FIELD_BY_FIELD });
    return truncated ? { ...fitted, diagnostics: [...fitted.diagnostics, CUT_OFF] } : fitted;
  };
}
