// The pipeline: flatten both documents, pair their items, compare the leaves, and give each a status.
import { capDiagnostics, type Diagnostic, ok, type Result } from "@kit/core";
import { type LogCode, refuse } from "../codes.js";
import { MAX_FIELDS, refuseTooDeep } from "../limits.js";
import type { Scalar, Verdict } from "./compare.js";
import { type Rules, readRules } from "./field-rules.js";
import { asJson, flatten, type Leaf, type List, type Part } from "./flatten.js";
import { MAX_STEPS, pairItems, stepsToPair, verdictOn } from "./pair.js";
import { pathTo } from "./path.js";
import { type Remarks, treeOf } from "./remarks.js";
import { unusedRules } from "./unused-rules.js";

export interface Field {
  /** Such as `items[2].price`. The index is that of the expected item, and unexpected items follow the last. */
  readonly path: string;
  readonly expected: Scalar | null;
  readonly value: Scalar | null;
  readonly status: Verdict | "missing" | "unexpected";
}

interface Graded {
  readonly fields: Field[];
  /** Those whose right answer their rule cannot read, or reads in several ways. */
  readonly withOddLabel: Set<Field>;
}

interface Grading extends Graded {
  readonly diagnostics: Diagnostic<LogCode>[];
}

/**
 * Holds each leaf of an extraction against the right answer. Null, `""`, `[]` and an absent key are all empty.
 *
 * @example
 * gradeFields({ total: "1,200.50" }, { total: 1200.5 }, { rules: { total: "number" } }); // total is correct
 */
export function gradeFields(
  extracted: unknown,
  expected: unknown,
  { rules }: { readonly rules?: Rules } = {},
): Result<{ readonly fields: readonly Field[] }, LogCode> {
  const graded = gradeReply(extracted, expected, rules, {});
  return graded.ok ? ok({ fields: graded.value.fields }, graded.diagnostics) : graded;
}

/** As `gradeFields`, for an extraction of which more is known. */
export function gradeReply(
  extracted: unknown,
  expected: unknown,
  rules: Rules | undefined,
  remarks: Remarks,
): Result<Graded, LogCode> {
  const tree = readRules(rules);
  if (!tree.ok) return tree;
  if (typeof extracted !== "object" || extracted === null)
    return refuse("not-an-object", "The extraction is not an object of fields. Record it with errorLog.");
  if (typeof expected !== "object" || expected === null)
    return refuse("no-expected-value", "The right answer must be an object of fields, or a list.");
  const tooDeep = refuseTooDeep("The extraction", extracted) ?? refuseTooDeep("The expected value", expected);
  if (tooDeep) return tooDeep;

  const documents = [asJson(extracted), asJson(expected)];
  const [got, right] = [flatten(documents[0], tree.value, treeOf(remarks)), flatten(documents[1], tree.value)];
  if (Math.max(got?.leaves ?? 0, right?.leaves ?? 0) > MAX_FIELDS)
    return refuse("too-large", `A document is over the limit of ${MAX_FIELDS} fields.`);
  if (got && right && stepsToPair([got], [right]) > MAX_STEPS)
    return refuse(
      "too-large",
      'The lists are too long to pair: the limit is about 1,000 items on each side. Sort them, and give the rule "ordered". Under { similar }, the limit is about 150,000 characters.',
    );
  const grading: Grading = { fields: [], withOddLabel: new Set(), diagnostics: unusedRules(tree.value, documents) };
  gradePart(got, right, "", grading);
  return ok(grading, capDiagnostics(grading.diagnostics));
}

function gradePart(got: Part | undefined, expected: Part | undefined, path: string, grading: Grading): void {
  if (got && expected && got.kind !== expected.kind) {
    gradePart(undefined, expected, path, grading);
    gradePart(got, undefined, path, grading);
  } else if (got?.kind === "leaf" || expected?.kind === "leaf") {
    gradeLeaf(got as Leaf | undefined, expected as Leaf | undefined, path, grading);
  } else {
    const arePaired = got?.kind === "list" && expected?.kind === "list" && !expected.isOrdered;
    for (const [step, gotPart, expectedPart] of arePaired
      ? byPairing(got, expected)
      : byKey(got?.parts, expected?.parts))
      gradePart(gotPart, expectedPart, pathTo(path, step), grading);
  }
}

type Parts = ReadonlyMap<string | number, Part>;
type Partners = [step: string | number, got: Part | undefined, expected: Part | undefined];

function byKey(got: Parts = new Map(), expected: Parts = new Map()): Partners[] {
  return [...new Set([...expected.keys(), ...got.keys()])].map((key) => [key, got.get(key), expected.get(key)]);
}

function byPairing(got: List, expected: List): Partners[] {
  const pairs = pairItems(got, expected);
  const paired = new Set(pairs.values());
  const afterLast = ([...expected.parts.keys()].at(-1) as number) + 1;
  return [
    ...[...expected.parts].map(([place, item]): Partners => [place, pairs.get(place), item]),
    ...[...got.parts.values()]
      .filter((item) => !paired.has(item))
      .map((item, i): Partners => [afterLast + i, item, undefined]),
  ];
}

function gradeLeaf(got: Leaf | undefined, expected: Leaf | undefined, path: string, grading: Grading): void {
  const status = got && expected ? verdictOn(got, expected) : got ? "unexpected" : "missing";
  const field: Field = { path, expected: expected?.value ?? null, value: got?.value ?? null, status };
  grading.fields.push(field);
  const doubt = expected?.comparator.doubt?.(expected.read);
  if (!doubt) return;
  grading.withOddLabel.add(field);
  grading.diagnostics.push({
    code: "odd-answer",
    severity: "warning",
    message: `The right answer for ${path} ${doubt}.`,
  });
}
