// Grading two lists of line items, beside AWS's stickler.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { gradeFields } from "@kit/log-schema";
import { measure, ms, printTable, pythonWith, times } from "@tooling/bench";

const python = pythonWith("stickler-eval==1.0.0");
const MOST_FOR_PEER = 500;

let seed = 1;
function upTo(count: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % count;
}

/** Shuffled, and with a slip in every fifth item. `kinds` is how many values a field can have. */
function documents(count: number, kinds: number): [got: object, expected: object] {
  const items = Array.from({ length: count }, () => ({
    sku: `sku-${upTo(kinds)}`,
    name: `name ${upTo(kinds)}`,
    quantity: 1 + upTo(9),
    price: upTo(kinds) + 0.5,
  }));
  const got = items
    .map((item, i) => ({ item: i % 5 ? item : { ...item, quantity: 10 }, place: upTo(1e6) }))
    .sort((a, b) => a.place - b.place);
  return [{ items: got.map(({ item }) => item) }, { items }];
}

const sizes = [
  [50, 1e6],
  [500, 1e6],
  [500, 4],
  [1000, 4],
  [20_000, 4],
] as const;
printTable(
  "Two lists",
  sizes.map(([count, kinds]) => {
    const pair = documents(count, kinds);
    const { kit } = measure({ kit: () => gradeFields(...pair) });
    const input = JSON.stringify(pair);
    // It prints a warning of its own first.
    const printed = count <= MOST_FOR_PEER && execFileSync(python, [join(import.meta.dirname, "peer.py")], { input });
    const peer = printed && Number(printed.toString().trim().split("\n").at(-1));
    return {
      Items: `${count}, ${kinds < count ? "much alike" : "distinct"}`,
      Kit: `${ms(kit)}${gradeFields(...pair).ok ? "" : " to refuse"}`,
      "stickler ÷ Kit": peer ? times(peer / kit) : "",
    };
  }),
);
