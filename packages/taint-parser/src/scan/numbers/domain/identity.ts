// Terms are told apart by a hash of their structure, of 52 bits. So equal terms need no table to find each other,
// and a scan gives the same result whatever ran before it.

const LANE = 2 ** 32;
const HIGH_BITS = 0xfffff;

export type Id = number;

function scramble(lane: number): number {
  const once = Math.imul(lane ^ (lane >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Both are safe integers. */
export function mix(a: number, b: number): Id {
  const low = scramble(scramble((a >>> 0) + 0x9e3779b9) ^ (b >>> 0)) + Math.imul(Math.floor(a / LANE), 0x27d4eb2f);
  const high = scramble(low ^ scramble(Math.floor(b / LANE) + Math.imul(a >>> 0, 0x165667b1)));
  return (high & HIGH_BITS) * LANE + (scramble(low + Math.imul(high, 31)) >>> 0);
}

export function mixNumber(id: Id, value: bigint): Id {
  const near = Number(value);
  return Number.isSafeInteger(near)
    ? mix(id, near)
    : mix(mixNumber(id + 1, value >> 32n), Number(BigInt.asUintN(32, value)));
}

export function mixText(id: Id, text: string): Id {
  let mixed = id;
  for (let at = 0; at < text.length; at++) mixed = mix(mixed, text.charCodeAt(at));
  return mixed;
}
