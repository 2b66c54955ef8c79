import { localFrames, ownFrames, siteOf } from "../group/frames.js";
import { type Cause, type Member, unlikeness } from "../group/group-failures.js";
import type { TestCase } from "../test-run.js";
import { block, span } from "./quote-output.js";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf({ failure }: TestCase): string {
  return [failure?.type, failure?.message].filter(Boolean).join(": ") || "(no message)";
}

/** All that is known of one test. */
export function describeTest(test: TestCase): string {
  return [
    `### ${span(test.id)} ${test.outcome}`,
    block(test.failure?.trace || messageOf(test)),
    ...(test.output ? ["Output:", block(test.output)] : []),
  ].join("\n\n");
}

/** A numbered list item, at a level of detail. */
export function causeText(
  { members, examples }: Cause,
  number: number,
  regressions: ReadonlySet<string>,
  detail: number,
): string {
  const [typical, ...others] = examples as [Member, ...Member[]];
  const regressed = members.filter(({ test }) => regressions.has(test.id));
  const heading = `${number}. ${counted(members.length, "test")}${regressed.length > 0 ? ` (${counted(regressed.length, "regression")})` : ""}:`;
  if (detail === 1) return `${heading} ${span(typical.pattern, 100)}${typical.site ? ` at ${span(typical.site)}` : ""}`;

  const { test } = typical;
  const site = siteOf(test);
  const facts = [span(test.id)];
  if (site) {
    // A test's own file and name are in its id.
    const place =
      site.file === test.module
        ? `line ${site.line}`
        : `at ${span(typical.site)}${site.function && !site.function.includes("<") ? ` in ${span(site.function)}` : ""}`;
    facts.push(`${place}${site.code ? `: ${span(site.code, 120)}` : ""}`);
    const frames = typical.crashed ? ownFrames(test) : localFrames(test);
    const callers = frames
      .slice(0, -1)
      .slice(-2)
      .reverse()
      .map(
        ({ file, line, function: name }) =>
          `${file.split("/").at(-1)}:${line}${name && !name.includes("<") ? ` ${name}` : ""}`,
      );
    if (callers.length > 0) facts.push(`called from ${callers.map((caller) => span(caller)).join(", ")}`);
  }
  // A third example earns its tokens by failing in another way.
  const also = others.filter((other, i) => i === 0 || unlikeness(other, typical) > (typical.crashed ? 4 : 3));
  if (regressed[0] && ![typical, ...also].some((member) => regressed.includes(member))) also.push(regressed[0]);
  facts.push(
    ...also.map(
      (other) =>
        `also ${span(other.test.id)}${other.pattern === typical.pattern ? "" : `: ${span(messageOf(other.test), 50)}`}`,
    ),
  );
  const indent = " ".repeat(String(number).length + 2);
  const brief = [`${heading} ${span(messageOf(test), 160)}`, ...facts.map((fact) => `${indent}- ${fact}`)].join("\n");
  return detail === 2 ? brief : `${[brief, ...members.map((member) => describeTest(member.test))].join("\n\n")}\n`;
}
