// An example of the form always fits the schema, so it must not win because the real answer does not.
import type { Candidate } from "../find/candidate.js";
import { CONTEXT_LENGTH } from "../find/sighting.js";

const INTRODUCES_EXAMPLE =
  /(?:\b(?:like|such as|example(?: \w+)?|for instance|(?<!(?:json|requested|required|specified) )(?:form|format|shape|template|schema))|\be\.g\.)(?: (?:is|was|of|this|so))?[\s:,`*(]*(?:json\s*)?$/i;
/** These introduce nothing else. */
export const INTRODUCES_ONLY_EXAMPLE =
  /(?:\b(?:such as|for example|for instance|(?:would|could|might) (?:look|be) like(?: this)?)|\be\.g\.)[\s:,`*(]*(?:json\s*)?$/i;
const BLANK = /^(?:_{2,}|\.{3}|…)$/;

const leadTo = ({ start }: Candidate, reply: string): string => reply.slice(Math.max(0, start - CONTEXT_LENGTH), start);

/** The prompt's form, repeated with nothing filled in: `{"answer": "___"}`. */
function isBlankForm({ value, place }: Candidate): boolean {
  if (place === "whole" || place === "object" || typeof value !== "object") return false;
  const fields = Object.values(value ?? {});
  return fields.length > 0 && fields.every((field) => typeof field === "string" && BLANK.test(field));
}

export function mayBeExample(candidate: Candidate, reply: string): boolean {
  return INTRODUCES_EXAMPLE.test(leadTo(candidate, reply)) || isBlankForm(candidate);
}

export function isSurelyExample(candidate: Candidate, reply: string): boolean {
  return (candidate.start > 0 && INTRODUCES_ONLY_EXAMPLE.test(leadTo(candidate, reply))) || isBlankForm(candidate);
}
