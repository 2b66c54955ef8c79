import { isRecord } from "@kit/core";
import { type Fit, faulty, mismatch, show } from "../fit.js";
import { isSameJson, resembles } from "../recognize.js";
import { describeShape, type EnumShape, type ObjectShape, type Shape, type UnionShape } from "../shape.js";
import { fitEnum } from "./enum.js";

/** The branch that needs no change, or else the fewest. A discriminator decides, and a tie between different values is refused. */
export function fitUnion(value: unknown, shape: UnionShape, fitBranch: (branch: Shape) => Fit): Fit {
  const named = discriminated(value, shape.branches);
  const fits = new Map<Shape, Fit>();
  for (const branch of [...named, ...shape.branches]) {
    const fit = fits.get(branch) ?? fitBranch(branch);
    if (fit.changes + fit.faults === 0) return fit;
    fits.set(branch, fit);
  }
  const branches = named.length > 0 ? named : shape.branches;
  const fitOf = (branch: Shape): Fit => fits.get(branch) as Fit;
  const [best, ...others] = branches
    .map(fitOf)
    .filter(({ faults }) => faults === 0)
    .sort((a, b) => a.changes - b.changes);
  if (best) {
    const isTied = others.some((other) => other.changes === best.changes && !isSameJson(other.value, best.value));
    return isTied
      ? faulty(value, "ambiguous", `${show(value)} can be read in several ways. Expected ${describeShape(shape)}.`)
      : best;
  }
  // The faults of the nearest branch tell the most.
  const near = branches.filter((branch) => typeof value === "object" && resembles(value, branch)).map(fitOf);
  const final = [...fits.values()].find(({ isFinal }) => isFinal);
  return near.sort((a, b) => a.faults - b.faults)[0] ?? final ?? mismatch(value, shape);
}

/** The branches with constant keys, all of which the value has. */
export function discriminated(value: unknown, branches: readonly Shape[]): Shape[] {
  if (!isRecord(value)) return [];
  return branches.filter((branch) => {
    const tags = branch.kind === "object" ? tagsOf(branch) : [];
    return (
      tags.length > 0 &&
      tags.every(([name, tag]) => Object.hasOwn(value, name) && fitEnum(value[name], tag).faults === 0)
    );
  });
}

const knownTags = new WeakMap<ObjectShape, (readonly [string, EnumShape])[]>();

function tagsOf(shape: ObjectShape): (readonly [string, EnumShape])[] {
  const tags =
    knownTags.get(shape) ??
    [...shape.properties].flatMap(([name, part]) =>
      part.kind === "enum" && part.members.length === 1 ? [[name, part] as const] : [],
    );
  knownTags.set(shape, tags);
  return tags;
}
