// What a run has yet to pay for.

import { estimateTokens } from "@kit/core";
import { print } from "@tooling/command";
import { counted } from "@tooling/text";
import { piecesOf } from "../experiment/messages.js";
import type { Experiment } from "../experiment/read-experiment.js";
import type { ModelVariant } from "../experiment/read-variant.js";
import { type Request, requestOf, storedReply } from "../experiment/replies.js";
import { jobsOf } from "../node/plan.js";
import { fileOf, isDone, storedLog } from "../node/request.js";
import { printJson } from "./shared.js";

type Due = Request & { readonly variant: ModelVariant };

/** Each distinct request that has no stored reply, and no log of a success. */
export async function dueRequests(experiment: Experiment, folder: string): Promise<Due[]> {
  const due = new Map<string, Due>();
  for (const job of jobsOf(experiment)) {
    const request = requestOf(job, folder);
    const isLogged = async (): Promise<boolean> => isDone((await storedLog(folder, fileOf(job))).log, job, true);
    if (!(await storedReply(request)) && !(await isLogged()))
      due.set(request.file, { ...request, variant: job.variant });
  }
  return [...due.values()];
}

export async function printEstimate(
  experiment: Experiment,
  due: readonly Due[],
  { json: asJson, "stop-early": stopsEarly }: { json?: boolean; "stop-early"?: boolean },
): Promise<void> {
  const attempts = jobsOf(experiment).length;
  const pieces = due.flatMap(({ messages }) => piecesOf(messages));
  const texts = pieces.filter((piece) => typeof piece === "string");
  const inputTokens = texts.reduce((sum, text) => sum + estimateTokens(text), 0);
  const files = pieces.length - texts.length;
  const [cases, variants] = [experiment.cases.length, experiment.variants.length];
  if (asJson)
    return printJson({ cases, variants, attempts, calls: due.length, inputTokens, ...(files > 0 && { files }) });
  const sentences = [
    `${counted(cases, "case")}, ${counted(variants, "variant")}, ${counted(attempts, "attempt")}: ${counted(due.length, "call")} to make, with about ${inputTokens} tokens of input.`,
    files > 0 && `That leaves out the tokens of ${counted(files, "file")}.`,
    experiment.judge && "The judge's calls come on top.",
    stopsEarly && "--stop-early may need fewer.",
  ];
  await print(`${sentences.filter(Boolean).join(" ")}\n`);
}
