// zod and valibot drop the keys that their schema does not name. In a call that can change what it does: without its
// `dry: true`, a tool that knows only `dry_run` runs for real.
import { isRecord } from "@kit/core";
import type { FitDiagnostic } from "../fit/codes.js";
import { branchesOf, type Shape } from "../fit/shape.js";

type Path = readonly (string | number)[];

/** A warning for each key that the validator was `given`, that the schema does not name, and that `output` lacks. */
export function strippedKeys(given: unknown, output: unknown, shape: Shape): FitDiagnostic[] {
  return pathsLost(given, output, [shape], []).map((path) => ({
    code: "keys-left-behind",
    severity: "warning",
    message: "The schema has no such key, so it was dropped. Give only the keys that the tool takes.",
    path,
  }));
}

function pathsLost(given: unknown, output: unknown, shapes: readonly Shape[], path: Path): Path[] {
  if (given === output) return [];
  const branches = [...new Set(shapes.flatMap(branchesOf))];
  if (Array.isArray(given) && Array.isArray(output)) {
    const lists = branches.filter((branch) => branch.kind === "list");
    const shapesAt = (index: number): Shape[] => lists.map(({ first, rest }) => first[index] ?? rest);
    return given.flatMap((item, index) => pathsLost(item, output[index], shapesAt(index), [...path, index]));
  }
  if (!isRecord(given) || !isRecord(output)) return [];
  const objects = branches.filter((branch) => branch.kind === "object");
  return Object.keys(given).flatMap((key) => {
    const named = objects.flatMap(
      ({ properties, takesAnyKey, rest }) => properties.get(key) ?? (takesAnyKey ? rest : []),
    );
    if (Object.hasOwn(output, key)) return pathsLost(given[key], output[key], named, [...path, key]);
    // A key that the schema names may have been renamed by its transform.
    return objects.length > 0 && named.length === 0 ? [[...path, key]] : [];
  });
}
