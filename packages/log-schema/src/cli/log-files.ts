// Where the logs of a report lie, and the images that they were made from.
import { dirname, extname, join, relative, sep } from "node:path";
import { isCaseLog } from "../case-log.js";
import { MediaFile, PDF, readDocument } from "../experiment/cases/document.js";
import { algoOf } from "../log-name.js";
import type { LogFiles } from "../report/attempt-detail.js";
import type { Log } from "../schema.js";
import { valueIn } from "../stats/dimensions.js";

/** A page holds images of this many characters, the worst cases' first. It shows the others from where they lie. */
const MOST_EMBEDDED = 20 * 2 ** 20;

const keyOf = (log: Log): string =>
  JSON.stringify([valueIn(log, "case"), algoOf(log), log.method, log.language, log.iteration]);

/** `out` is the report's own file. */
export function createLogFiles(out = ""): LogFiles & { add(log: Log, file: string): void } {
  const files = new Map<string, string>();
  const showsImages = /^\.(?:html|json)$/i.test(extname(out));
  let room = MOST_EMBEDDED;
  return {
    add: (log, file) => void files.set(keyOf(log), file),
    nameOf: (log) => files.get(keyOf(log)),
    imageOf(log): string | undefined {
      if (!showsImages || !isCaseLog(log) || !log.document) return undefined;
      const read = readDocument(join(dirname(files.get(keyOf(log)) ?? ""), log.document.file));
      const image = read.ok && read.value instanceof MediaFile ? read.value : undefined;
      // A log from elsewhere may name any file, and a file may have changed.
      if (image?.sha256 !== log.document.sha256 || image.type === PDF) return undefined;
      const embedded = room > 0 ? image.dataUrl() : "";
      room -= embedded.length;
      return embedded && room >= 0
        ? embedded
        : relative(dirname(out), image.path).split(sep).map(encodeURIComponent).join("/");
    },
  };
}
