import type { Finding } from "@kit/core";
import {
  pathOf,
  reviewOf,
  ruleOf,
  severityOf,
  severityRank,
  sourceLine,
  suppressionOf,
} from "./findings/describe-finding.js";
import { fingerprintFindings } from "./findings/fingerprints.js";
import { helpAsMarkdown, helpAsText, linkOf } from "./findings/rule-help.js";
import type { Gap, RuleHelp } from "./report.js";

export interface SarifOptions {
  /** The repository's root, which is cut from the start of paths. */
  readonly root?: string;
  /** The folder that relative paths start from, as a path from the repository's root. */
  readonly sourceFolder?: string;
  /** Why there may be more findings. With any, the run is marked as not successful. */
  readonly gaps?: readonly Gap[];
  /** What the rules mean. GitHub shows it beside an alert. */
  readonly rules?: readonly RuleHelp[];
}

// Limits of GitHub code scanning.
const RESULTS_PER_RUN = 25_000;
const FLOW_STEPS = 1000;
const NAME_LENGTH = 255;

const MOST_NOTIFICATIONS = 1000;
const ABSOLUTE_PATH = /^(?:[a-z]:)?[\\/]/i;

/** By severity rank: critical, high, medium, low, info, unrated. */
const LEVELS = ["error", "error", "warning", "note", "note", "warning"] as const;
const SECURITY_SEVERITIES: readonly string[] = ["9.5", "8.0", "5.5", "2.0"];

/** The findings as a SARIF 2.1.0 log. Past 25,000 results, which is GitHub's limit, they go into further runs. */
export function toSarif(
  findings: readonly Finding[],
  { root = "", sourceFolder = "", gaps, rules: helps }: SarifOptions = {},
): object {
  const uris = new Map<string, string>();
  function uriOf(file: string): string {
    const uri =
      uris.get(file) ??
      relativeUri(sourceFolder && !ABSOLUTE_PATH.test(file) ? `${root}/${sourceFolder}/${file}` : file, root);
    uris.set(file, uri);
    return uri;
  }
  const fingerprints = fingerprintFindings(findings, uriOf);
  // SARIF wants the key on all results of a run, or on none.
  const anySuppressed = findings.some(suppressionOf);
  const runs: object[] = [];
  for (let from = 0; from === 0 || from < findings.length; from += RESULTS_PER_RUN) {
    const rules = new Map<string, { index: number; rank: number; isTraced: boolean }>();
    const results = findings.slice(from, from + RESULTS_PER_RUN).map((finding, i) => {
      const ruleId = ruleOf(finding).slice(0, NAME_LENGTH);
      const rank = severityRank(severityOf(finding));
      const rule = rules.get(ruleId) ?? { index: rules.size, rank, isTraced: pathOf(finding) !== undefined };
      rule.rank = Math.min(rule.rank, rank);
      rules.set(ruleId, rule);
      const { grounding, baseline } = finding.meta;
      const review = reviewOf(finding);
      const suppression = suppressionOf(finding);
      const doubt = review?.verdict === "doubted" ? ` A model doubts this: ${review.reason}` : "";
      return {
        ruleId,
        ruleIndex: rule.index,
        level: LEVELS[rank],
        message: message((finding.message.trim() ? finding.message : ruleId) + doubt),
        ...((baseline === "new" || baseline === "known") && {
          baselineState: baseline === "new" ? "new" : "unchanged",
        }),
        ...(anySuppressed && {
          suppressions: suppression ? [{ kind: "inSource", justification: suppression.reason }] : [],
        }),
        locations: [{ physicalLocation: place(uriOf(finding.file), finding.line, sourceLine(finding)) }],
        // GitHub works out `primaryLocationLineHash` itself, and warns of each that differs.
        partialFingerprints: { "kit/v1": fingerprints[from + i] },
        ...codeFlows(finding, uriOf),
        ...(grounding && { properties: { grounding } }),
      };
    });
    // GitHub needs each run of one tool in a file to have a category of its own.
    const category = from > 0 && { automationDetails: { id: `kit/part-${from / RESULTS_PER_RUN + 1}/` } };
    runs.push({
      tool: {
        driver: {
          name: "Kit",
          rules: [...rules].map(([id, rule]) =>
            describeRule(
              id,
              rule,
              helps?.find((help) => help.id === id),
            ),
          ),
        },
      },
      ...category,
      ...(gaps && { invocations: [invocationOf(gaps, uriOf)] }),
      columnKind: "utf16CodeUnits",
      results,
    });
  }
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs };
}

function invocationOf(gaps: readonly Gap[], uriOf: (file: string) => string): object {
  const rest = gaps.length - MOST_NOTIFICATIONS;
  const listed: readonly Gap[] =
    rest > 0 ? [...gaps.slice(0, MOST_NOTIFICATIONS), { message: `${rest} more are not listed.` }] : gaps;
  return {
    executionSuccessful: gaps.length === 0,
    toolExecutionNotifications: listed.map(({ message: text, file, line = 0 }) => {
      const region = Number.isInteger(line) && line >= 1 && { region: { startLine: line } };
      return {
        level: "error",
        message: message(text),
        ...(file && { locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, ...region } }] }),
      };
    }),
  };
}

function describeRule(id: string, { rank, isTraced }: { rank: number; isTraced: boolean }, help?: RuleHelp): object {
  const name = id.replaceAll("_", " ");
  const score = SECURITY_SEVERITIES[rank];
  return {
    id,
    name: id,
    shortDescription: message(name),
    fullDescription: message(
      `${isTraced ? "A data-flow analysis" : "A model or a tool"} reported code that matches the rule "${name}".`,
    ),
    help: {
      text: "This is a claim, not a proof. Read the code at the location, and follow the data to it, before you act.",
    },
    ...(help && {
      fullDescription: message(help.summary),
      help: { ...message(helpAsText(help)), markdown: helpAsMarkdown(help) },
      helpUri: linkOf(help),
    }),
    defaultConfiguration: { level: LEVELS[rank] },
    properties: { tags: ["security"], ...(score && { "security-severity": score }) },
  };
}

/** In a SARIF message `{0}` is a placeholder and `[text](target)` a link. */
function message(text: string): { text: string } {
  const literal = text.replace(/[{}]/g, "$&$&");
  return { text: literal.includes("](") ? literal.replace(/[\\[\]]/g, "\\$&") : literal };
}

function relativeUri(file: string, root: string): string {
  const segments = (path: string): string[] =>
    path
      .toWellFormed()
      .split(/[\\/]/)
      .filter((segment) => segment !== "" && segment !== ".");
  const [path, base] = [segments(file), segments(root)];
  const skipped =
    base.length > 0 && base.every((segment, i) => segment === path[i])
      ? base.length
      : Number(/^[a-z]:$/i.test(path[0] ?? ""));
  return path.slice(skipped).map(encodeURIComponent).join("/") || "unknown";
}

/** Without `endColumn`, a region runs to the end of its line. */
function place(uri: string, line: number, text?: string): object {
  const region = { startLine: line, startColumn: 1, endLine: line };
  return {
    artifactLocation: { uri },
    region:
      text === undefined ? region : { startLine: line, startColumn: 1, endLine: line, endColumn: text.length + 1 },
  };
}

function codeFlows(finding: Finding, uriOf: (file: string) => string): object | undefined {
  const steps =
    pathOf(finding) ?? finding.meta.chain_calls?.map((call) => ({ ...call, note: call.function || "call" }));
  if (!steps?.length) return undefined;
  const locations = steps.slice(-FLOW_STEPS).map(({ file, line, note }) => ({
    location: { physicalLocation: place(uriOf(file), line), message: message(note) },
  }));
  return { codeFlows: [{ threadFlows: [{ locations }] }] };
}
