// What the reruns in one scope come to, for one test.
import type { Finding } from "../edit/explain.js";
import type { WithoutEdit } from "./failed-before.js";
import type { Judgement } from "./judge.js";

interface Observations {
  readonly judgement: Judgement;
  /** Absent where the whole command was not run without the edit. */
  readonly withoutEdit: WithoutEdit | undefined;
  /** It came with the edit. */
  readonly isNew: boolean;
  /** A change to installed packages, if the edit has one. */
  readonly dependency: number | undefined;
  /** Why the search ended early, if it did. */
  readonly limit: string | undefined;
}

export interface Conclusion {
  readonly finding?: Finding;
  /** Why it is not proved. */
  readonly reason?: string;
  /** A search in new copies may yet prove it. */
  readonly needsNewCopies?: boolean;
}

const NOT_INSTALLED =
  "they fail with the files undone too, but the edit changes dependencies, and what is installed cannot be undone";
const NEW_TEST = "their file gained a failing test, and they fail with the rest of the edit undone";
const PASSES_AFRESH = "they pass without the edit in a whole, fresh run";
const DID_NOT_RUN = "they did not run with part of the edit undone";

export function conclusionOf({ judgement, withoutEdit, isNew, dependency, limit }: Observations): Conclusion {
  if (judgement.state === "proved") return { finding: { evidence: "proved", changes: judgement.changes } };
  if (judgement.state === "flaky") return { finding: { verdict: "flaky" } };
  if (withoutEdit?.state === "passes") return { reason: PASSES_AFRESH, needsNewCopies: true };
  if (withoutEdit && dependency !== undefined)
    return { finding: { evidence: "suspect", changes: [dependency] }, reason: NOT_INSTALLED };
  if (withoutEdit?.state === "fails") return { finding: { verdict: "failing-before" } };
  if (judgement.state !== "open") return { reason: isNew ? NEW_TEST : (withoutEdit?.reason ?? limit ?? DID_NOT_RUN) };
  const finding =
    judgement.suspect === undefined ? undefined : ({ evidence: "suspect", changes: [judgement.suspect] } as const);
  return { finding, reason: withoutEdit?.reason ?? limit ?? DID_NOT_RUN };
}
