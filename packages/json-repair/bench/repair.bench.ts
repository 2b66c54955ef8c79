// repairJson beside JSON.parse, and beside jsonrepair followed by JSON.parse.
import { deepStrictEqual } from "node:assert";
import { runInNewContext } from "node:vm";
import { unwrap } from "@kit/core";
import { repairJson } from "@kit/json-repair";
import { measure, ms, printTable, times } from "@tooling/bench";
import { jsonrepair } from "jsonrepair";
import { FAULTS, validText } from "./texts.js";

const SIZES = { "1 KB": 1e3, "100 KB": 1e5, "10 MB": 1e7 };
/** Text as it comes from a file or socket, not as a slice or a chain of pieces. */
const flat = (text: string): string => Buffer.from(text).toString();

/** The time of one call, or why there is none. */
function tryPeer(task: () => unknown): number | "over 30 s" | "throws" {
  const start = performance.now();
  try {
    runInNewContext("task()", { task }, { timeout: 30_000 });
    return performance.now() - start;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? "over 30 s" : "throws";
  }
}

printTable(
  "Valid JSON",
  Object.entries(SIZES).map(([Size, size]) => {
    const text = flat(validText(size));
    const took = measure({ kit: () => repairJson(text), native: () => JSON.parse(text) }, 21);
    return { Size, Kit: ms(took.kit), "Kit ÷ JSON.parse": times(took.kit / took.native) };
  }),
);

printTable(
  "Broken JSON",
  Object.entries(SIZES).flatMap(([Size, size]) => {
    const valid = flat(validText(size));
    return Object.entries(FAULTS).map(([Fault, damage]) => {
      const text = flat(damage(valid));
      deepStrictEqual(unwrap(repairJson(text)), JSON.parse(valid));
      const peer = (): unknown => JSON.parse(jsonrepair(text));
      const once = tryPeer(peer);
      const quick = typeof once === "number" && once < 1000;
      const took = measure(
        { kit: () => repairJson(text), native: () => JSON.parse(valid), peer: quick ? peer : () => 0 },
        5,
      );
      const ratio = typeof once === "number" ? times((quick ? took.peer : once) / took.kit) : once;
      return {
        Size,
        Fault,
        Kit: ms(took.kit),
        "Kit ÷ JSON.parse of the clean text": times(took.kit / took.native),
        "jsonrepair ÷ Kit": ratio,
      };
    });
  }),
);
