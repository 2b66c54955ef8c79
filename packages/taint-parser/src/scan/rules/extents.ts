// The size that travels with a pointer, as far as names tell.
import { bytesOf, type CType, pointeeOf } from "../parse/types.js";

interface Named {
  readonly name: string;
  readonly type: CType;
}

const SIZE = /^(?:n|nb|cb|cnt|num|l|s)$|len|size|sz$|bytes|count|cap(?:acity)?$|remain|left$|avail|room|alloc/i;
const END = /(?:end|stop|limit)(?:_?p(?:tr)?)?$/i;
/** A string, beside which a size is mostly that of something else. */
const TEXT = /name$|path$|^file$|^f(?:or)?ma?t$/i;
/** Where a struct has both, this is the size, and the other only how much is used. */
const CAPACITY = /cap|alloc|room|max|size/i;

function isExtentOf(pointer: Named, { name, type }: Named): boolean {
  return type.kind === "pointer"
    ? END.test(name) && !END.test(pointer.name)
    : type.kind === "number" && SIZE.test(name);
}

const holdsBytes = ({ type }: Named): boolean => type.kind === "pointer" && bytesOf(pointeeOf(type)) === 1;

/** The parameter after it or, if that is no size, the one before. */
export function extentAmongParameters<T extends Named>(parameters: readonly T[], at: number): T | undefined {
  const [before, pointer, after] = [parameters[at - 1], parameters[at], parameters[at + 1]];
  if (!pointer || !holdsBytes(pointer)) return undefined;
  // In `(char *dest, const char *src, size_t dest_size)`, it is the size of the first.
  const isNamedFor = ({ name }: Named): boolean => name.length > 1 && after?.name.startsWith(name) === true;
  if (parameters.some((each) => each !== pointer && holdsBytes(each) && isNamedFor(each)) && !isNamedFor(pointer))
    return undefined;
  if (TEXT.test(pointer.name) && !isNamedFor(pointer) && !/len/i.test(after?.name ?? "")) return undefined;
  if (after && isExtentOf(pointer, after)) return after;
  const isTaken = parameters[at - 2]?.type.kind === "pointer";
  return before?.type.kind === "number" && !isTaken && isExtentOf(pointer, before) ? before : undefined;
}

/** One that is named after it, or else a neighbour where the struct has no other such pointer. */
export function extentAmongFields<T extends Named>(fields: readonly T[], name: string): T | undefined {
  const at = fields.findIndex((each) => each.name === name);
  const pointer = fields[at];
  if (!pointer || !holdsBytes(pointer)) return undefined;
  const candidates = fields.filter((each) => isExtentOf(pointer, each));
  const named = candidates.filter((each) => each.name.toLowerCase().includes(name.toLowerCase()));
  const isOnly = fields.filter(holdsBytes).length === 1;
  const near = candidates.filter(
    (each) => Math.abs(fields.indexOf(each) - at) <= 2 && (isOnly || each.type.kind === "pointer"),
  );
  const found = named.length > 0 ? named : near;
  return found.find((each) => CAPACITY.test(each.name)) ?? found[0];
}
