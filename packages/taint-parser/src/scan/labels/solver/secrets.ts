// What is a secret by its name, and what is data that the program holds as a literal.

import { type Element, type Expression, nameOf, type Variable, withoutCasts } from "../../parse/syntax.js";
import { bytesOf, type CType, pointeeOf, points } from "../../parse/types.js";
import { type Flow, mapFlows, type Value, withField } from "../domain/value.js";
import { dataOf, withFlows } from "./memory.js";
import type { Run } from "./run.js";

/** A field with such a name is as secret as the struct that has it. */
const PLAIN_FIELD = /^(?:data|value|val|buf|buffer|bytes|raw|material|text|str)$/;
/** Words with spaces between them, a version, or one word that tells a status. */
const MESSAGE =
  /[a-z][,:!.]? [a-z%]|^v?\d+(?:\.\d+)+|^\W*(?:ok(?:ay)?|done|success|error|fail\w*|ready|hello|pong|yes|no)?\W*$/i;
const ALPHABET = /hex|digit|b64|base64|alphabet/i;
/** A literal number is taken for a size or a status code up to here, or when it is round. */
const LARGEST_PLAIN_NUMBER = 255;
const FEWEST_LITERAL_BYTES = 4;

const isStruct = (type: CType): boolean => (points(type) ? isStruct(type.to) : type.kind === "struct");

function named(run: Run, name: string, line: number): Flow {
  return run.source("secret", name, line, `${name} is named like a secret`);
}

function isSealed(run: Run, value: Value, type: CType): boolean {
  return (points(type) ? dataOf(run, value) : value.flows).some(({ path }) => path.taint === "sealed");
}

/** The value of a variable or a field, marked when its name or its initial value makes it confidential. */
export function labelled(run: Run, expression: Expression, value: Value): Value {
  if (!run.rules.reports.output || isStruct(expression.type)) return value;
  const label = labelOf(run, expression);
  return label && !isSealed(run, value, expression.type)
    ? withFlows(run, value, [label])
    : measured(run, expression, value);
}

/** A size, a count or a status tells no secret, though it came with one. */
export function measured(run: Run, holder: Expression, value: Value): Value {
  const isNumber = run.rules.reports.output && holder.type.kind === "number" && holder.kind !== "element";
  const isMeasure = isNumber && run.rules.isMeasure(nameOf(holder) ?? "");
  return isMeasure ? mapFlows(value, (flow) => withField(flow, "hidesSecret", true)) : value;
}

function labelOf(run: Run, expression: Expression): Flow | undefined {
  const { rules } = run;
  if (expression.kind === "field") {
    const name = PLAIN_FIELD.test(expression.name) ? nameOf(expression.of) : expression.name;
    // A parameter's own fields, such as `params[0].value`, are the other side's.
    return name && rules.isSecret(name) ? named(run, name, expression.line) : undefined;
  }
  if (expression.kind !== "variable") return undefined;
  const { name, storage, initial } = expression.variable;
  // What a parameter holds is the caller's to say.
  if (storage === "parameter" && run.paths.variable(expression.variable).kind === "input") return undefined;
  if (rules.isSecret(name)) return named(run, name, expression.line);
  return initial && literalOf(run, expression.variable, initial, expression.line);
}

/** The mark of a variable that starts as a literal which is no size, status, version or message. */
export function literalOf(run: Run, { name, type }: Variable, initial: Expression, line: number): Flow | undefined {
  if (!run.rules.reports.output || run.rules.isPublic(name) || !isData(withoutCasts(initial), type)) return undefined;
  return run.source("literal", name, line, `${name} holds a literal`);
}

function isData(initial: Expression, type: CType): boolean {
  if (initial.kind === "string") return !MESSAGE.test(initial.text);
  if (initial.kind === "list") return type.kind === "array" && initial.nonZeroConstants >= FEWEST_LITERAL_BYTES;
  if (initial.kind !== "constant" || initial.name || initial.value === undefined) return false;
  const { value } = initial;
  const isRound = value % 100 === 0 || value % 16 === 0 || (value + 1) % 256 === 0;
  return value > LARGEST_PLAIN_NUMBER && !isRound;
}

/** The marks of a struct that is copied whole: its own name, and those of its fields. */
export function secretsWithin(run: Run, pointer: Expression): Flow[] {
  const type = pointeeOf(withoutCasts(pointer).type);
  if (!run.rules.reports.output || type.kind !== "struct") return [];
  const fields = type.layout()?.fields.filter((field) => field.type.kind !== "pointer") ?? [];
  const name = nameOf(pointer);
  const hasPlainData = name !== undefined && fields.some((field) => PLAIN_FIELD.test(field.name));
  const names = [
    ...(hasPlainData ? [name] : []),
    ...fields.filter((each) => !isStruct(each.type)).map((each) => each.name),
  ];
  return names.filter(run.rules.isSecret).map((each) => named(run, each, pointer.line));
}

/** What is looked up in a fixed table of characters, as when hex is written, tells what the index was. */
export function encoded(run: Run, { pointer, type }: Element, index: Value): Flow[] {
  const table = withoutCasts(pointer);
  const isFixed =
    table.kind === "string" ||
    (table.kind === "variable" && (table.variable.isConst || ALPHABET.test(table.variable.name)));
  if (!run.rules.reports.output || !isFixed || bytesOf(type) !== 1) return [];
  const harmless = { isNumeric: true, isTied: false, isComputed: true };
  return index.flows.filter(({ hidesSecret }) => !hidesSecret).map((flow) => ({ ...flow, ...harmless }));
}

/** As a cipher leaves data: still untrusted if it was, and no secret. */
export function sealed(run: Run, flows: readonly Flow[], line: number): Flow[] {
  const kept = flows.filter(({ path }) => !path.taint || path.taint === "untrusted");
  return [...kept.map((flow) => ({ ...flow, hidesSecret: true })), run.source("sealed", "", line, "")];
}
