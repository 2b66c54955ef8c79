// Checking and summing up a folder, beside reading and parsing its files.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unwrap } from "@kit/core";
import { formatLog, gradeExtraction, type Log, summarizeLogs } from "@kit/log-schema";
import { readLogs } from "@kit/log-schema/node";
import { measure, ms, printTable, times } from "@tooling/bench";

const COUNT = 100_000;
const folder = mkdtempSync(join(tmpdir(), "kit-"));
const expected = { userID: "admin", password: "secret", url: "https://example.com", host: "10.0.0.1", port: "22" };
let bytes = 0;
for (let run = 1; run <= COUNT; run++) {
  const algo = ["abs", "strict", "persona"][run % 3] as string;
  const attempt = {
    pattern: "Chat",
    level: 2,
    algo,
    method: "json",
    language: "en",
    iteration: run,
    source: "The server's details follow. ".repeat(10),
  };
  const text = formatLog(
    unwrap(gradeExtraction({ ...expected, title: "A server", port: run % 7 ? 22 : 80 }, expected, attempt)),
  );
  bytes += text.length;
  writeFileSync(join(folder, `chat_${algo}_json_en_level2_run${run}.json`), text);
}

function* logs(atLast?: () => void): Generator<Log> {
  let count = 0;
  for (const { log } of readLogs(folder)) {
    if (++count === COUNT) atLast?.();
    yield unwrap(log);
  }
}
function heap(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}
const took = measure(
  {
    kit: () => summarizeLogs(logs(), { by: ["algo", "level"] }),
    native() {
      for (const name of readdirSync(folder)) JSON.parse(readFileSync(join(folder, name), "utf8"));
    },
  },
  3,
);
let held = -heap();
summarizeLogs(
  logs(() => {
    held += heap();
  }),
  { by: ["algo", "level"] },
);
const megabytes = (size: number): string => `${(size / 1e6).toFixed(0)} MB`;
printTable("100,000 logs", [
  {
    Text: megabytes(bytes),
    Time: ms(took.kit),
    "÷ read and JSON.parse": times(took.kit / took.native),
    "Heap held at the last log": megabytes(held),
  },
]);
rmSync(folder, { recursive: true });
