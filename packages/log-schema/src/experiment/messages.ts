// The messages of a request, as they are hashed and as the chat API takes them.
import { type ContentPart, isRefusal, type Message } from "@tooling/model";
import { type Document, MediaFile, PDF } from "./cases/document.js";

export type PlannedMessage =
  | { readonly role: "system" | "user"; readonly content: string }
  | { readonly role: "user"; readonly content: readonly Document[] };

function partOf(document: Document): ContentPart {
  if (typeof document === "string") return { type: "text", text: document };
  // A file's own name may give the answer away.
  return document.type === PDF
    ? { type: "file", file: { filename: "document.pdf", file_data: document.dataUrl() } }
    : { type: "image_url", image_url: { url: document.dataUrl() } };
}

export function messagesToSend(messages: readonly PlannedMessage[]): Message[] {
  return messages.map(({ role, content }) =>
    typeof content === "string" ? { role, content } : { role: "user", content: content.map(partOf) },
  );
}

export const piecesOf = (messages: readonly PlannedMessage[]): Document[] => messages.flatMap(({ content }) => content);

/** Follows a server's own reason. */
export function adviceOnFiles(error: Error, messages: readonly PlannedMessage[]): string {
  const file = isRefusal(error) ? piecesOf(messages).find((piece) => piece instanceof MediaFile) : undefined;
  if (!file) return "";
  return file.type === PDF
    ? " The server refused a request with a PDF, which many do not take. Give its page as an image or its text, as pdftoppm and pdftotext make them."
    : " The server refused a request with an image. Check that the model takes images, and of this size.";
}
