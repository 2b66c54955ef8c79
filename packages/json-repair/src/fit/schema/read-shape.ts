import { isRecord } from "@kit/core";
import { looseKey, looseWord } from "../loose.js";
import { ANY, type ListShape, type Member, type ObjectShape, type Shape } from "../shape.js";
import type { Document, JsonSchema, SchemaObject } from "./document.js";

/** Past this many combinations of unions, a place is left to the validator. */
const MOST_BRANCHES = 2000;
const TYPES = ["null", "boolean", "string", "number", "integer", "array", "object"];

/** Schemas that must all hold, without their `$ref`, `allOf`, `anyOf` and `oneOf`. */
type AllOf = readonly SchemaObject[];

export function readShape({ root, targetOf }: Document): Shape {
  const ids = new Map<SchemaObject, number>();
  const idOf = (schema: SchemaObject): number => ids.get(schema) ?? ids.set(schema, ids.size).size - 1;
  const known = new Map<string, Shape>();
  const expanded = new Map<SchemaObject, AllOf[]>();

  function combine(choices: readonly (readonly AllOf[])[]): AllOf[] {
    return choices.reduce<AllOf[]>(
      (sofar, next) =>
        sofar.length * next.length > MOST_BRANCHES
          ? [[]]
          : sofar.flatMap((some) => next.map((more) => [...new Set([...some, ...more])])),
      [[]],
    );
  }

  /** Each way in which the schema can hold. */
  function expand(schema: JsonSchema | undefined): AllOf[] {
    if (typeof schema !== "object") return schema === false ? [] : [[]];
    const done = expanded.get(schema);
    if (done) return done;
    // A schema that leads straight back to itself adds nothing that way.
    expanded.set(schema, []);
    const ways = combine([
      [[schema]],
      ...[targetOf(schema), ...(schema.allOf ?? [])].map(expand),
      ...[schema.anyOf, schema.oneOf].flatMap((branches) => (branches ? [branches.flatMap(expand)] : [])),
    ]);
    expanded.set(schema, ways);
    return ways;
  }

  function shapeOf(schemas: readonly (JsonSchema | undefined)[]): Shape {
    const branches = [...new Set(combine(schemas.map(expand)).flatMap(branchesFor))];
    return branches.includes(ANY) ? ANY : branches.length === 1 ? (branches[0] as Shape) : { kind: "union", branches };
  }

  function branchesFor(given: AllOf): Shape[] {
    const all = given.filter((schema) => typesOf(schema) || membersOf(schema) || schema.required);
    const members = common(all.map(membersOf));
    if (members)
      return members.some((member) => typeof member === "object" && member !== null)
        ? [ANY]
        : enumShapes(members as Member[]);
    const types = common(all.map(typesOf));
    if (!types) return [ANY];
    return types
      .filter((type) => type !== "integer" || !types.includes("number"))
      .map((type) => {
        const key = `${type} ${type === "object" || type === "array" ? all.map(idOf) : ""}`;
        if (known.has(key)) return known.get(key) as Shape;
        const shape =
          type === "object"
            ? emptyObject(all)
            : type === "array"
              ? { kind: "list" as const, first: [], rest: ANY }
              : ({ kind: type } as Shape);
        // It is known before its parts are, which may lead back to it.
        known.set(key, shape);
        if (shape.kind === "object") fillObject(shape, all);
        if (shape.kind === "list") fillList(shape, all);
        return shape;
      });
  }

  function fillObject(shape: ObjectShape, all: AllOf): void {
    for (const name of new Set(all.flatMap(({ properties = {} }) => Object.keys(properties)))) {
      shape.properties.set(
        name,
        shapeOf(all.map(({ properties = {} }) => (Object.hasOwn(properties, name) ? properties[name] : true))),
      );
      shape.alike.set(looseKey(name), [...(shape.alike.get(looseKey(name)) ?? []), name]);
    }
    // Which pattern a key has is the validator's to tell.
    const othersOf = ({
      patternProperties: patterns,
      additionalProperties: others = true,
    }: SchemaObject): JsonSchema =>
      patterns
        ? Object.keys(patterns).length === 1 && others === false
          ? (Object.values(patterns)[0] as JsonSchema)
          : true
        : others;
    shape.rest = shapeOf(all.map(othersOf));
  }

  function fillList(shape: ListShape, all: AllOf): void {
    const tupleOf = ({ prefixItems, items }: SchemaObject): readonly JsonSchema[] =>
      prefixItems ?? (Array.isArray(items) ? items : []);
    const restOf = ({ items, additionalItems }: SchemaObject): JsonSchema | undefined =>
      Array.isArray(items) ? additionalItems : (items as JsonSchema | undefined);
    const length = Math.max(0, ...all.map((schema) => tupleOf(schema).length));
    shape.first = Array.from({ length }, (_, i) => shapeOf(all.map((schema) => tupleOf(schema)[i] ?? restOf(schema))));
    shape.rest = shapeOf(all.map(restOf));
  }

  return shapeOf([root]);
}

/** What is in every list that is given. */
function common<T>(lists: readonly (readonly T[] | undefined)[]): readonly T[] | undefined {
  return lists.reduce(
    (sofar, list) => (sofar && list ? sofar.filter((item) => list.includes(item)) : (sofar ?? list)),
    undefined,
  );
}

function membersOf(schema: SchemaObject): readonly unknown[] | undefined {
  return schema.const === undefined ? schema.enum : [schema.const];
}

/** A schema with `properties` and no `type` is meant as one of objects. Every integer is a number too. */
function typesOf({
  type,
  properties,
  additionalProperties,
  items,
  prefixItems,
}: SchemaObject): readonly string[] | undefined {
  const implied = properties || additionalProperties ? "object" : items || prefixItems ? "array" : undefined;
  const types = [type ?? implied ?? []].flat();
  const unknown = types.find((each) => !TYPES.includes(each));
  if (unknown !== undefined)
    throw new TypeError(`The schema has the type ${JSON.stringify(unknown)}. JSON Schema has ${TYPES.join(", ")}.`);
  return types.length === 0 ? undefined : types.includes("number") ? [...new Set([...types, "integer"])] : types;
}

function enumShapes(all: readonly Member[]): Shape[] {
  const members = all.filter((member) => member !== null);
  const alike = new Map<string, Member[]>();
  for (const member of members) {
    const word = looseWord(String(member));
    alike.set(word, [...(alike.get(word) ?? []), member]);
  }
  return [
    ...(members.length > 0 ? [{ kind: "enum" as const, members, alike }] : []),
    ...(members.length < all.length ? [{ kind: "null" as const }] : []),
  ];
}

function emptyObject(all: AllOf): ObjectShape {
  const takesAnyKey = all.some(
    ({ patternProperties, additionalProperties: others }) =>
      patternProperties || (isRecord(others) && Object.keys(others).length > 0),
  );
  return {
    kind: "object",
    properties: new Map(),
    alike: new Map(),
    required: new Set(all.flatMap(({ required }) => (Array.isArray(required) ? required : []))),
    rest: ANY,
    takesAnyKey,
    isLoose: all.some(({ additionalProperties }) => Boolean(additionalProperties)),
  };
}
