// A case's document: a text, or an image or a PDF, which is read again only when it is sent.
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { ok, type Result } from "@kit/core";
import { decodeUtf8, describeFileError } from "@tooling/command";
import { type LogCode, refuse } from "../../codes.js";
import { asTyped } from "../prompt.js";

export const PDF = "application/pdf";
const MAX_BYTES = 32 * 2 ** 20;
const HEAD_BYTES = 16;

/** What the chat API takes, by how a file starts. */
const MEDIA: readonly { readonly type: string; readonly start: RegExp }[] = [
  { type: "image/jpeg", start: /^ffd8ff/ },
  { type: "image/png", start: /^89504e470d0a1a0a/ },
  { type: "image/gif", start: /^474946383[79]61/ },
  { type: "image/webp", start: /^52494646.{8}57454250/ },
  { type: PDF, start: /^(?:efbbbf|0d|0a|20)*255044462d/ },
];
const TEXT_EXTENSION =
  /^(?:|\.(?:te?xt|md|markdown|rst|tex|html?|xhtml|xml|hocr|ocr|csv|tsv|jsonl?|ya?ml|eml|log|srt|vtt))$/i;

/** Its content stands for it in every hash, so it may be moved. */
export class MediaFile {
  constructor(
    readonly path: string,
    readonly type: string,
    readonly sha256: string,
  ) {}

  toJSON(): object {
    return { media_type: this.type, sha256: this.sha256 };
  }

  dataUrl(): string {
    return `data:${this.type};base64,${readFileSync(this.path, "base64")}`;
  }
}

export type Document = string | MediaFile;

export function readDocument(path: string): Result<Document, LogCode> {
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return refuse("unreadable-file", "The document is not a file.");
    if (stats.size > MAX_BYTES) return refuse("too-large", `The document is over the limit of ${MAX_BYTES} bytes.`);
    bytes = readFileSync(path);
  } catch (error) {
    return refuse("unreadable-file", `Cannot read the document: ${describeFileError(error)}.`);
  }
  const head = bytes.toString("hex", 0, HEAD_BYTES);
  const media = MEDIA.find(({ start }) => start.test(head));
  if (media) return ok(new MediaFile(path, media.type, createHash("sha256").update(bytes).digest("hex")));
  if (!TEXT_EXTENSION.test(extname(path)))
    return refuse(
      "bad-case",
      "The document is not a JPEG, PNG, GIF, WebP or PDF, and is not named as a text. Convert it or, if it is text, name it .txt.",
    );
  const text = decodeUtf8(bytes);
  return text.ok ? ok(asTyped(text.value)) : text;
}
