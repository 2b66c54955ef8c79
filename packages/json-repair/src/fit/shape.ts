// What the fitter needs to know of a schema. Bounds, patterns and formats are left to the validator.

export type Member = string | number | boolean | null;

export interface EnumShape {
  readonly kind: "enum";
  readonly members: readonly Member[];
  /** By their `looseWord`. */
  readonly alike: ReadonlyMap<string, readonly Member[]>;
}

export interface ListShape {
  readonly kind: "list";
  /** The items of a tuple. */
  first: readonly Shape[];
  rest: Shape;
}

export interface ObjectShape {
  readonly kind: "object";
  readonly properties: Map<string, Shape>;
  /** The names of `properties` by their `looseKey`. */
  readonly alike: Map<string, string[]>;
  readonly required: ReadonlySet<string>;
  /** Of other keys. */
  rest: Shape;
  /** Other keys are data too. */
  readonly takesAnyKey: boolean;
  /** The schema says that other keys are welcome, so its validator does not strip them. */
  readonly isLoose: boolean;
}

export interface UnionShape {
  readonly kind: "union";
  /** None is a union. With none at all, nothing fits. */
  readonly branches: readonly Shape[];
}

export type Shape =
  | { readonly kind: "any" | "null" | "boolean" | "string" | "number" | "integer" }
  | EnumShape
  | ListShape
  | ObjectShape
  | UnionShape;

export const ANY: Shape = { kind: "any" };
const MOST_MEMBERS_LISTED = 20;

export function branchesOf(shape: Shape): readonly Shape[] {
  return shape.kind === "union" ? shape.branches : [shape];
}

export function hasKind(shape: Shape, ...kinds: readonly Shape["kind"][]): boolean {
  return branchesOf(shape).some(({ kind }) => kinds.includes(kind));
}

/** In words, to follow "expected". */
export function describeShape(shape: Shape): string {
  if (shape.kind === "union") return [...new Set(shape.branches.map(describeShape))].join(" or ") || "nothing here";
  if (shape.kind !== "enum")
    return shape.kind === "null" ? "null" : `${/^[aio]/.test(shape.kind) ? "an" : "a"} ${shape.kind}`;
  const { members } = shape;
  const listed = members.slice(0, MOST_MEMBERS_LISTED).map((member) => JSON.stringify(member));
  return `${members.length > 1 ? "one of " : ""}${listed.join(", ")}${members.length > listed.length ? ", …" : ""}`;
}

/** The list of an object that needs nothing else, as `{ items: [] }` does. */
export function onlyListOf({ properties, required }: ObjectShape): [name: string, list: Shape] | undefined {
  const [only, other] = [...properties].filter(([, shape]) => hasKind(shape, "list"));
  return only && !other && (properties.size === 1 || (required.size === 1 && required.has(only[0]))) ? only : undefined;
}
