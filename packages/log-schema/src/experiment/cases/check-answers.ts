// The right answers, held against the schema and the rules. A slip here would count against every variant.
import { capDiagnostics, type Diagnostic, unwrap } from "@kit/core";
import { fitValue } from "@kit/json-repair/fit";
import type { LogCode } from "../../codes.js";
import { type Rules, readRules } from "../../fields/field-rules.js";
import { gradeReply } from "../../fields/grade-fields.js";
import { stepsOf, withoutIndices } from "../../fields/path.js";
import { FIELD_BY_FIELD, remarksOf } from "../../fields/remarks.js";
import { unusedRules } from "../../fields/unused-rules.js";
import { checkCase } from "../../node/plan.js";
import type { Case, CaseEntry } from "./case-entry.js";

const WARNINGS_LISTED = 10;
const TAKES_ANY_KEY = /"(?:additionalProperties":[{t]|patternProperties")/;

interface Checked {
  readonly cases: Case[];
  readonly badCases: Diagnostic<LogCode>[];
  readonly warnings: Diagnostic<LogCode>[];
}

export function checkAnswers(entries: readonly CaseEntry[], schema: object, rules: Rules | undefined): Checked {
  const checked: Checked = { cases: [], badCases: [], warnings: [] };
  const isUnnamed = unnamedBy(schema);
  for (const { file, line, read } of entries) {
    const usable = read.ok ? checkCase(read.value, rules) : read;
    if (!read.ok || !usable.ok) {
      checked.badCases.push(...usable.diagnostics.map((each) => ({ ...each, file, line })));
      continue;
    }
    checked.cases.push(read.value);
    const odd = [
      ...usable.diagnostics.filter(({ code }) => code === "odd-answer"),
      ...outOfReach(read.value.expected, schema, rules, isUnnamed),
    ];
    checked.warnings.push(...odd.map((each) => ({ ...each, file, line })));
  }
  const warnings = capDiagnostics(checked.warnings, WARNINGS_LISTED).map((each) =>
    each.omitted ? { ...each, message: `${each.omitted} more like this are not listed.` } : each,
  );
  return { ...checked, warnings };
}

/** What would be graded wrong even in a reply that is the right answer itself. No message holds a value. */
function outOfReach(
  expected: object,
  schema: object,
  rules: Rules | undefined,
  isUnnamed: (path: string) => boolean,
): Diagnostic<LogCode>[] {
  const warning = (message: string, path?: Diagnostic["path"]): Diagnostic<LogCode> => ({
    code: "odd-answer",
    severity: "warning",
    message,
    path,
  });
  const fitted = fitValue(expected, schema, FIELD_BY_FIELD);
  if (!fitted.ok)
    return [
      warning(
        "The right answer does not fit the schema, so a reply just like it would fail.",
        fitted.diagnostics[0]?.path,
      ),
    ];
  const graded = gradeReply(fitted.value, expected, rules, remarksOf(fitted.diagnostics));
  const fields = graded.ok ? graded.value.fields : [];
  const changed = fields
    .filter(({ status }) => status !== "correct")
    .map(({ path }) =>
      warning(
        `The right answer for ${path} does not fit the schema, or becomes another value by it. Write it as the schema has it, or give it a rule.`,
      ),
    );
  const unnamed = fields.filter(({ path }) => isUnnamed(path));
  return [
    ...changed,
    ...unnamed.map(({ path }) =>
      warning(
        `The right answer has ${path}, which the schema does not name. Add it there, or give it the rule ignore.`,
      ),
    ),
  ];
}

/** Tells the fields that a schema does not name. One that takes any key has none. */
function unnamedBy(schema: object): (path: string) => boolean {
  const schemaText = JSON.stringify(schema);
  if (TAKES_ANY_KEY.test(schemaText) || !schemaText.includes('"properties":')) return () => false;
  return (path) => !schemaText.includes(lastKeyOf(withoutIndices(path)));
}

/** As it stands in JSON text. */
function lastKeyOf(path: string): string {
  const key = stepsOf(path)?.findLast((step) => step !== null);
  return key === undefined ? "" : `${JSON.stringify(key)}:`;
}

/** The rules that match no answer, and whose last key the schema does not name either. */
export function unmatched(rules: Rules | undefined, cases: readonly Case[], schema: object): Diagnostic<LogCode>[] {
  const answers = cases.map(({ expected }) => expected);
  const [schemaText, answerText] = [JSON.stringify(schema), JSON.stringify(answers)];
  return unusedRules(unwrap(readRules(rules)), answers).filter(({ path = [] }) => {
    const key = lastKeyOf(String(path[0]));
    // A key that the answers have is in another place than the rule says.
    return answerText.includes(key) || !schemaText.includes(key);
  });
}
