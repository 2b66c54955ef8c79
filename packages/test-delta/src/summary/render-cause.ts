import { counted } from "@tooling/text";
import type { Explanation } from "../edit/change.js";
import type { Member } from "../group/examine.js";
import { unlikeness } from "../group/examples.js";
import { localFrames, nameOf, ownFrames } from "../group/frames.js";
import type { Cause } from "../group/group-failures.js";
import type { Frame } from "../test-run.js";
import { differenceOf } from "../trace/difference.js";
import { span } from "./quote-output.js";
import { renderDifference } from "./render-difference.js";
import { explanationFacts, renderInShort } from "./render-explanation.js";
import { messageOf, renderTest } from "./render-test.js";

export type Detail = 1 | 2 | 3;

/** The most characters of each thing that is quoted. */
const LONGEST = { pattern: 100, message: 160, otherMessage: 50, code: 120 } as const;
const CALLERS_SHOWN = 2;

/** A numbered list item. */
export function renderCause(cause: Cause, number: number, regressions: ReadonlySet<string>, detail: Detail): string {
  const { members, explanation = {} } = cause;
  const [typical] = cause.examples;
  const regressed = members.filter(({ test }) => regressions.has(test.id));
  const regressionCount = regressed.length > 0 ? ` (${counted(regressed.length, "regression")})` : "";
  const heading = `${number}. ${counted(members.length, "test")}${regressionCount}:`;
  if (detail === 1)
    return `${heading} ${span(typical.pattern, LONGEST.pattern)}${typical.site ? ` at ${span(typical.site)}` : ""}${renderInShort(explanation)}`;

  const [message, ...difference] = failureFacts(typical, explanation.blame !== undefined);
  const facts = [
    ...explanationFacts(explanation),
    ...difference,
    ...(explanation.blame ? [blamedTest(typical, explanation)] : leads(cause, regressed)),
  ];
  const indent = " ".repeat(`${number}. `.length);
  const item = [`${heading} ${message}`, ...facts.map((fact) => `${indent}- ${fact}`)].join("\n");
  return detail === 2 ? item : `${[item, ...members.map(({ test }) => renderTest(test))].join("\n\n")}\n`;
}

/** Its message and, unless that shows them already, the lines that differ. */
function failureFacts({ test }: Member, isBlamed: boolean): string[] {
  const message = messageOf(test);
  const difference = test.failure && differenceOf(test.failure);
  const [firstLine = ""] = message.split("\n", 1);
  // The two may be quoted differently.
  const shown = firstLine.slice(0, LONGEST.message).replaceAll("'", '"');
  const isShown = (line: string): boolean => shown.includes(line.trim().replaceAll("'", '"'));
  if (!difference) return [span(isBlamed && !firstLine.endsWith(":") ? firstLine : message, LONGEST.message)];
  const saysAll = [...difference.expected, ...difference.got].every(isShown);
  return [span(firstLine, LONGEST.message), ...(saysAll ? [] : renderDifference(difference))];
}

/** What helps to search for a fault that no change is blamed for. */
function leads(cause: Cause, regressed: readonly Member[]): string[] {
  const [typical] = cause.examples;
  return [span(typical.test.id), ...placeFacts(typical, cause.explanation?.code), ...exampleFacts(cause, regressed)];
}

/** Its id and where it failed, unless that is the changed line. */
function blamedTest(typical: Member, { blame, code }: Explanation): string {
  const isOnChange = blame?.changes[0].added.some((line) => line.trim() === code);
  return [span(typical.test.id), ...placeFacts(typical, code).slice(0, isOnChange ? 0 : 1)].join(", ");
}

function placeFacts({ test, crashed, site, frame }: Member, code = frame?.code): string[] {
  if (!frame) return [];
  const name = nameOf(frame);
  // A test's own file and name are in its id.
  const place =
    frame.file === test.module ? `line ${frame.line}` : `at ${span(site)}${name ? ` in ${span(name)}` : ""}`;
  const frames = crashed ? ownFrames(test) : localFrames(test);
  const callers = frames.slice(0, frames.indexOf(frame)).slice(-CALLERS_SHOWN).reverse();
  return [
    `${place}${code ? `: ${span(code, LONGEST.code)}` : ""}`,
    ...(callers.length > 0 ? [`called from ${callers.map(renderCaller).join(", ")}`] : []),
  ];
}

function renderCaller(frame: Frame): string {
  return span([`${frame.file.split("/").at(-1)}:${frame.line}`, nameOf(frame)].filter(Boolean).join(" "));
}

function exampleFacts({ examples: [typical, ...others] }: Cause, regressed: readonly Member[]): string[] {
  // A third example earns its tokens by failing in another way.
  const also = others.filter((other, i) => i === 0 || unlikeness(other, typical) > (typical.crashed ? 4 : 3));
  if (regressed[0] && ![typical, ...also].some((member) => regressed.includes(member))) also.push(regressed[0]);
  return also.map(({ test, pattern }) => {
    const message = pattern === typical.pattern ? "" : `: ${span(messageOf(test), LONGEST.otherMessage)}`;
    return `also ${span(test.id)}${message}`;
  });
}
