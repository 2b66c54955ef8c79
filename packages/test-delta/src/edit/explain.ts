// Puts each cause down to a change, and joins the causes that have the same one.

import { append } from "../append.js";
import type { Member } from "../group/examine.js";
import { examplesOf } from "../group/examples.js";
import type { Cause } from "../group/group-failures.js";
import { compareText, type TestRun } from "../test-run.js";
import type { Blame, Change, Explanation, Verdict } from "./change.js";
import { type Described, describeChanges } from "./describe-change.js";
import { withImports } from "./imports.js";
import { type Project, projectOf, type Sources } from "./project.js";
import { type Suspicion, suspicionsOf } from "./suspects.js";

export interface Edit {
  readonly project: Project;
  readonly changes: readonly Described[];
}

export interface Inquiry extends Edit {
  /** As the report alone groups them. */
  readonly causes: readonly Cause[];
  readonly suspicions: ReadonlyMap<string, Suspicion>;
  /** For each test, the indices of the changes that it and its cause point at, the likeliest first. */
  readonly rankings: ReadonlyMap<string, readonly number[]>;
}

/** What reruns showed of one test. `changes` are indices. */
export type Finding =
  { readonly evidence: Blame["evidence"]; readonly changes: readonly number[] } | { readonly verdict: Verdict };

/** All that can be read before it is known which tests fail. The project remembers what it has read. */
export function studyEdit(edit: readonly Change[], sources: Sources): Edit {
  const project = projectOf(edit, sources);
  for (const file of withImports(project.changedFiles, project)) project.outline(file);
  return { project, changes: describeChanges(edit, project) };
}

export function inquire(run: TestRun, causes: readonly Cause[], { project, changes }: Edit): Inquiry {
  const suspicions = changes.length > 0 ? suspicionsOf(run, changes, project) : new Map<string, Suspicion>();
  const rankings = new Map<string, number[]>();
  for (const { members } of causes) {
    const shares = sharesOf(members, suspicions, changes.length);
    const share = (at: number): number => shares[at] as number;
    const ranking = [...shares.keys()].filter(share).sort((a, b) => share(b) - share(a));
    for (const { test } of members) rankings.set(test.id, withOwnFirst(ranking, suspicions.get(test.id)?.scores ?? []));
  }
  return { project, changes, causes, suspicions, rankings };
}

/** A test leaves its cause when it points this many times as strongly at another change. */
const DISSENT = 3;

function withOwnFirst(ranking: number[], scores: readonly number[]): number[] {
  const strongest = Math.max(...scores);
  if (ranking[0] === undefined || strongest <= DISSENT * (scores[ranking[0]] as number)) return ranking;
  const own = scores.indexOf(strongest);
  return [own, ...ranking.filter((at) => at !== own)];
}

/** Each test has one vote, which it splits among the changes by their scores. */
function sharesOf(members: readonly Member[], suspicions: Inquiry["suspicions"], count: number): number[] {
  const shares = new Array<number>(count).fill(0);
  for (const { test } of members) {
    const scores = suspicions.get(test.id)?.scores ?? [];
    const total = scores.reduce((sum, score) => sum + score, 0);
    for (const [at, score] of scores.entries())
      if (score > 0) shares[at] = (shares[at] as number) + score / total / members.length;
  }
  return shares;
}

/** `findings` outrank suspicion, and may split a cause. */
export function explain(inquiry: Inquiry, findings: ReadonlyMap<string, Finding> = new Map()): Cause[] {
  const members = new Map<string, Member[]>();
  const findingOf = new Map<string, Finding | undefined>();
  for (const [i, cause] of inquiry.causes.entries()) {
    for (const member of cause.members) {
      const suspect = inquiry.rankings.get(member.test.id)?.slice(0, 1) ?? [];
      const finding =
        findings.get(member.test.id) ?? (suspect.length > 0 ? { evidence: "suspect", changes: suspect } : undefined);
      const key =
        finding && "changes" in finding
          ? `${finding.evidence} ${finding.changes.toSorted()}`
          : `${finding?.verdict} ${i}`;
      append(members, key, member);
      if (!findingOf.has(key)) findingOf.set(key, finding);
    }
  }
  return [...members]
    .map(([key, list]): Cause => {
      const sorted = list.sort((a, b) => compareText(a.test.id, b.test.id));
      const examples = examplesOf(sorted);
      return {
        members: sorted,
        examples,
        explanation: explanationOf(examples[0], findingOf.get(key), inquiry),
      };
    })
    .sort((a, b) => b.members.length - a.members.length);
}

function explanationOf(typical: Member, finding: Finding | undefined, inquiry: Inquiry): Explanation {
  const { project, changes, suspicions } = inquiry;
  const { file: testFile, isOwnFile } = suspicions.get(typical.test.id) ?? {};
  const inTestFiles = changes.filter(({ change }) => isOwnFile && change.file === testFile);
  const { frame, test } = typical;
  const file = frame && project.locate(frame.file, test.module);
  const code = frame && file ? project.read(file)?.split("\n", frame.line)[frame.line - 1]?.trim() : undefined;
  const known: Explanation = {
    ...(code && { code }),
    ...(inTestFiles.length > 0 && {
      testFile: inTestFiles.some(({ change }) => change.kind === "new") ? "new" : "changed",
    }),
  };
  if (!finding || "verdict" in finding) return { ...known, ...finding };
  const [first, ...others] = finding.changes.map((at) => (changes[at] as Described).shown);
  return { ...known, blame: { evidence: finding.evidence, changes: [first as Change, ...others] } };
}
