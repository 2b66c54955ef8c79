import { oneOf, parseOptions, print, printDiagnostics, UsageError } from "@tooling/command";
import { counted } from "@tooling/text";
import { NO_REPLY } from "../codes.js";
import type { Log } from "../schema.js";
import { compareVariants, type Variant } from "../stats/compare.js";
import type { Comparison } from "../stats/comparison.js";
import { dimensionNamed } from "../stats/dimensions.js";
import { openBatch, SHARED } from "./batch.js";
import { metricOf, printJson, text } from "./shared.js";

export async function compare(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, a: text, b: text, metric: text, "fail-on": text });
  const options = { a: variantOf("--a", values.a), b: variantOf("--b", values.b), metric: metricOf(values.metric) };
  const isGate = values["fail-on"] !== undefined && oneOf("--fail-on", values["fail-on"], ["worse"]) === "worse";
  const batch = await openBatch(positionals, values.suite);
  let unanswered = 0;
  function* logs(): Generator<Log> {
    for (const log of batch.logs()) {
      if (log.error_type === NO_REPLY) unanswered++;
      yield log;
    }
  }
  const comparison = compareVariants(logs(), options);
  printDiagnostics(comparison.diagnostics);
  if (comparison.ok) await (values.json ? printJson(comparison.value) : print(`${comparison.value.text}\n`));
  const objection = isGate && comparison.ok ? objectionTo(comparison.value, unanswered) : undefined;
  if (objection) console.error(`--fail-on worse: ${objection}.`);
  return Math.max(batch.finish(), Number(!comparison.ok || objection !== undefined));
}

/** Why b may not take a's place. */
function objectionTo(
  { verdict, verdictIfPendingWrong, verdictWithoutOddLabels, lackingInB, casesNotReached, b }: Comparison,
  unanswered: number,
): string | undefined {
  if (unanswered > 0) return `${counted(unanswered, "request")} got no reply, so run the experiment again`;
  if (b.value === 0) return "b got nothing right";
  if (verdict === "a") return "b is worse than a";
  if (verdictIfPendingWrong === "a") return "b is worse than a, unless a judge accepts its pending fields";
  if (verdictWithoutOddLabels === "a") return "b is worse than a on the labels that can be read";
  if (verdict === "too close to call" && casesNotReached)
    return "the run stopped before it could decide between these two, so run it again without --stop-early";
  return lackingInB ? `b did not run ${counted(lackingInB, "case")} that a ran` : undefined;
}

function variantOf(option: string, given = ""): Variant {
  // A value may hold a comma or an equals sign.
  const pairs = given.split(/,(?=[^,=]*=)/).map((pair) => /^([^=]+)=(.*)$/s.exec(pair));
  return Object.fromEntries(
    pairs.map((pair) => {
      if (!pair) throw new UsageError(`Give ${option} as NAME=VALUE, such as algo=strict.`);
      return [dimensionNamed(pair[1] as string), pair[2]?.trim()];
    }),
  );
}
