// The last stage: whether the data breaks what is demanded of it.

import type { Rules } from "../../rules/compile-rules.js";
import { holdsLink, isOpen, isShared, type Place, POINTEE, withoutCopy } from "../domain/access-path.js";
import { isCapped } from "../domain/bounds.js";
import type { Question } from "../domain/obligation.js";
import { type Flow, isConfidential, type Target, TRUSTED } from "../domain/value.js";

/** An allocation whose size has 16 bits needs no check. */
const LARGEST_HARMLESS_ALLOCATION = 2 ** 20;

export type Fault =
  | {
      readonly is: "unbounded" | "one-too-large" | "negative" | "wraps" | "untrusted" | "secret" | "literal" | "shared";
    }
  /** It can be as large as `max`, in a buffer of `room` bytes. With no `room`, only its type bounds it. */
  | { readonly is: "too-large"; readonly max: number; readonly room?: number };

/** `caller`: it depends on the caller. `stored`: it depends on what the program stores in a global or a field. */
export type Verdict = Fault | "fine" | "caller" | "stored";

export function judge(question: Question, rules: Rules, isCoarse = false): Verdict {
  const { kind, flow, buffer } = question;
  // In a coarse function, stored data is judged without asking the callers.
  const staysHere = isCoarse && flow?.place.kind === "stored" && kind !== "output";
  const isCallers = buffer?.place.kind === "input" && !staysHere;
  if (!flow) return buffer && isShared(buffer.place) ? { is: "shared" } : isCallers ? "caller" : "fine";
  // A pointer to a struct is no data, though one that is a parameter may have an untrusted offset.
  if (
    !flow.place.taint &&
    holdsLink(flow.place) &&
    (kind !== "offset" || flow.place.parent || flow.place.kind === "stored")
  )
    return "fine";
  const fault = faultOf(question, flow, rules);
  if (kind === "output" && buffer && !buffer.place.entry?.visible && !(isCallers && buffer.place.pointers > 0))
    return "fine";
  if (!fault) return isCallers && mayOutgrow(flow, kind) ? "caller" : "fine";
  if (staysHere) return flow.limits.some(({ flows }) => flows.some(dependsOnCaller)) ? "fine" : "stored";
  if (isCallers || dependsOnCaller(flow)) return "caller";
  return flow.place.kind === "stored" ? "stored" : fault;
}

/** What is wrong if all that is still open turns out badly. */
function faultOf({ kind, buffer, unit, isInside }: Question, flow: Flow, rules: Rules): Fault | undefined {
  const { place } = flow;
  const isUntrusted = place.taint === "untrusted" || isOpen(place);
  const isSecret = isConfidential(flow) || (isOpen(place) && !flow.hidesSecret && rules.reports.output !== undefined);
  if (kind === "output")
    return isConfidential(flow) || (isOpen(place) && !flow.hidesSecret)
      ? { is: place.taint === "literal" ? "literal" : "secret" }
      : undefined;
  if (kind === "store") return isUntrusted || isSecret ? { is: "untrusted" } : undefined;
  if (kind === "escape") return isUntrusted || (isSecret && place.taint === "secret") ? { is: "untrusted" } : undefined;
  if (!isUntrusted) return undefined;
  if (kind === "text") return flow.isNumeric || flow.isVetted ? undefined : { is: "untrusted" };
  // A search for what a shell or a path minds says nothing of `%`. Being the same as a fixed text does.
  if (kind === "format")
    return flow.isNumeric || (flow.isVetted && flow.max === TRUSTED) ? undefined : { is: "untrusted" };
  if (kind === "string" && flow.isNumeric) return undefined;
  // A string's length less one is mostly that of a string which is known not to be empty.
  if ((kind === "size" || kind === "allocation") && flow.isLowered && !flow.hasMinimum && !flow.lengthOf)
    return { is: "wraps" };
  if (kind === "offset" && flow.isGuess) return undefined;
  if ((kind === "index" || kind === "string") && buffer && isJustPastEnd(flow, buffer)) return { is: "one-too-large" };
  if (isInside && buffer && describesItself(buffer)) return undefined;
  if (kind !== "allocation") return boundFault(flow, buffer, (max) => bytesNeeded(kind, max, unit));
  // A length is that of something in memory, so it can be allocated once more.
  const isLength = (each: Flow): boolean => each.lengthOf !== undefined || isGivenSize(each.place);
  if (flow.lengthOf || isCapped(flow) || flow.limits.some(({ flows }) => flows.every(isLength))) return undefined;
  if (flow.mayWrap) return { is: "wraps" };
  return flow.max > LARGEST_HARMLESS_ALLOCATION && (rules.reports.allocation || isOpen(place))
    ? { is: "unbounded" }
    : undefined;
}

export function isGivenSize(place: Place): boolean {
  return withoutCopy(place).entry?.holds === "size";
}

/**
 * Memory that the program keeps or grows, or sized by a length in the data, is trusted to hold what its own lengths say.
 * A message that was copied whole is not.
 */
function describesItself({ place: { kind }, room, lengths = [], isResized }: Target): boolean {
  return (
    room === undefined &&
    (kind === "stored" || isResized || (kind === "heap" && lengths.length > 0 && !lengths.some(isGivenSize)))
  );
}

function bytesNeeded(kind: Question["kind"], max: number, unit = 1): number {
  return kind === "index" ? (max + 1) * unit : kind === "string" ? max + 1 : max;
}

function boundFault(flow: Flow, buffer: Target | undefined, bytes: (max: number) => number): Fault | undefined {
  const { place, max, isChecked, hasFloor } = flow;
  if (place.taint !== "untrusted" && !isOpen(place)) return undefined;
  const room = buffer?.room;
  const fits = max === TRUSTED || (max < Infinity && (room === undefined ? isChecked : bytes(max) <= room));
  const isTooLarge = !fits && max < Infinity && room !== undefined;
  // The length of a string is right for its own buffer. A count of bytes that fill it is one too many for an index.
  if (buffer && isOwnLength(flow, buffer) && !(isTooLarge && bytes(max) === room + 1 && flow.change === "same"))
    return undefined;
  const isLimited = flow.limits.some(
    ({ flows, isStrict }) =>
      flows.every(
        (each) =>
          !isOpen(each.place) &&
          !boundFault({ ...each, hasFloor: true }, buffer, (most) => bytes(most - Number(isStrict))),
      ) || flows.every((each) => buffer !== undefined && isOwnLength(each, buffer)),
  );
  if (fits || isLimited) return hasFloor ? undefined : { is: "negative" };
  return max < Infinity ? { is: "too-large", max, room } : { is: flow.mayWrap ? "wraps" : "unbounded" };
}

function isOwnLength({ place, lengthOf }: Flow, { place: buffer, lengths, room }: Target): boolean {
  if (lengthOf === buffer || lengths?.includes(place)) return true;
  const pointer = buffer.object.key === POINTEE ? buffer.object.parent : undefined;
  const number = withoutCopy(place);
  if (isGivenSize(number)) return isBeside(number, pointer);
  // A stored number is taken for the length of a pointer, or of an open-ended array, in the same struct.
  return number.kind === "stored" && room === undefined && (isBeside(number, pointer) || isBeside(number, buffer));
}

/** The very size of the buffer, which is one too many as an index, or for a string with its zero. */
function isJustPastEnd(flow: Flow, buffer: Target): boolean {
  const isExact = buffer.isTight
    ? buffer.lengths?.includes(flow.place)
    : isGivenSize(flow.place) && isOwnLength(flow, buffer);
  return isExact === true && flow.change === "same" && flow.isTied && buffer.index === 0;
}

function isBeside(a: Place, b: Place | undefined): boolean {
  return a.parent !== undefined && a.parent === b?.parent;
}

function dependsOnCaller({ place, limits }: Flow): boolean {
  return place.kind === "input" || limits.some(({ flows }) => flows.some(dependsOnCaller));
}

/** A bound that is a number may still be too large for the caller's buffer. */
function mayOutgrow({ place, max, isNumeric }: Flow, kind: Question["kind"]): boolean {
  const isBounded = kind === "size" || kind === "index" || kind === "offset" || (kind === "string" && !isNumeric);
  return isBounded && Number.isFinite(max) && max > 0 && (place.taint === "untrusted" || isOpen(place));
}
