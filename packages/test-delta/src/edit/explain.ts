// Puts each cause down to a change, and joins the causes that have the same one.

import { compareText } from "@tooling/text";
import { append } from "../append.js";
import type { Coverage } from "../cover/coverage.js";
import type { Member } from "../group/examine.js";
import { examplesOf } from "../group/examples.js";
import type { Cause } from "../group/group-failures.js";
import type { TestRun } from "../test-run.js";
import type { Basis, Blame, Change, Explanation, Verdict } from "./change.js";
import { type Described, describeChanges } from "./describe-change.js";
import { withImports } from "./imports.js";
import { type Rarity, rarityAmong } from "./likeness.js";
import { type Project, projectOf, type Sources } from "./project.js";
import { rankChanges, type Suspects } from "./rank-changes.js";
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
  /** For each test, the first of its ranking and those that tie with it. None, where too many do. */
  readonly suspects: ReadonlyMap<string, Suspects>;
  readonly rarity: Rarity;
  readonly coverage?: Coverage;
  /** The changes that add a failing test. Undoing them would only take it away. */
  readonly makingTests: ReadonlySet<number>;
}

/** What reruns showed of one test. `changes` are indices. */
export type Finding =
  | {
      readonly evidence: Blame["evidence"];
      readonly changes: readonly number[];
      readonly ties?: readonly number[];
      readonly basis?: Basis;
    }
  | { readonly verdict: Verdict };

/** All that can be read before it is known which tests fail. The project remembers what it has read. */
export function studyEdit(edit: readonly Change[], sources: Sources): Edit {
  const project = projectOf(edit, sources);
  for (const file of withImports(project.changedFiles, project)) project.outline(file);
  return { project, changes: describeChanges(edit, project) };
}

export function inquire(run: TestRun, causes: readonly Cause[], edit: Edit): Inquiry {
  const { project, changes } = edit;
  const rarity = rarityAmong(run);
  const suspicions = changes.length > 0 ? suspicionsOf(run, changes, project, rarity) : new Map<string, Suspicion>();
  const makingTests = changesThatMakeTests(changes, suspicions);
  const known = { ...edit, causes, suspicions, makingTests, rarity };
  return { ...known, ...rankChanges(causes, known) };
}

export function withCoverage(inquiry: Inquiry, coverage: Coverage): Inquiry {
  return { ...inquiry, coverage, ...rankChanges(inquiry.causes, { ...inquiry, coverage }) };
}

function changesThatMakeTests(changes: readonly Described[], suspicions: Inquiry["suspicions"]): Set<number> {
  const kept = new Set<number>();
  for (const [at, { change }] of changes.entries()) {
    const { kind, line, added, removed } = change;
    for (const { file, definition, titles } of suspicions.values()) {
      if (file !== change.file) continue;
      const startsHere = definition !== undefined && definition.line >= line && definition.line < line + added.length;
      const wasThere = removed.some((old) => old.includes(definition?.name || (titles.at(-1) ?? "")));
      if (kind === "new" || kind === "renamed" || (startsHere && !wasThere)) kept.add(at);
    }
  }
  return kept;
}

/** `findings` outrank suspicion, and may split a cause. */
export function explain(inquiry: Inquiry, findings: ReadonlyMap<string, Finding> = new Map()): Cause[] {
  const members = new Map<string, Member[]>();
  const findingOf = new Map<string, Finding | undefined>();
  for (const [i, cause] of inquiry.causes.entries()) {
    for (const member of cause.members) {
      const { changes: [suspect, ...ties] = [], basis } = inquiry.suspects.get(member.test.id) ?? {};
      const finding: Finding | undefined =
        findings.get(member.test.id) ??
        (suspect === undefined ? undefined : { evidence: "suspect", changes: [suspect], ties, basis });
      const hasChanges = finding !== undefined && "changes" in finding;
      // Where it is known what the tests ran, names alone join no causes.
      const joins = hasChanges && !(inquiry.coverage && finding.basis === "names");
      const key = `${hasChanges ? `${finding.evidence} ${finding.changes.toSorted()}` : finding?.verdict} ${joins || i}`;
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
  return {
    ...known,
    blame: {
      evidence: finding.evidence,
      changes: [first as Change, ...others],
      ties: finding.ties?.map((at) => (changes[at] as Described).shown),
      basis: finding.basis,
    },
  };
}
