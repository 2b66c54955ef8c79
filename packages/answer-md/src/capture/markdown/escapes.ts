// Text, addresses and code, spelled so that Markdown reads them as they are.

/** Where a text stands. */
export interface Place {
  readonly isInCell: boolean;
  readonly isInLink: boolean;
}

const ALWAYS_MARKUP = /[\\*`[<$~]/;
const OUTSIDE_WORD = /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u;
const ENTITY = /&(?=#?\w{1,32};)/;
/** GitHub would make a link of these, with the backslashes in it. */
const BARE_ADDRESS = /(?<=http|https):(?=\/\/)|(?<=www)\.|(?<=[\w.+-])@(?=[\w.-])/;
const MARKUP = new RegExp(
  [ALWAYS_MARKUP, OUTSIDE_WORD, ENTITY, BARE_ADDRESS].map(({ source }) => source).join("|"),
  "giu",
);
const MAY_BE_MARKUP = /[\\*`[<$~_&:@]|www\./i;
const STARTS_BLOCK = /^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>=|:+-]))/;

export function escapeText(text: string, { isInCell, isInLink }: Place): string {
  const plain = MAY_BE_MARKUP.test(text) ? text.replace(MARKUP, "\\$&") : text;
  const inLink = isInLink ? plain.replaceAll("]", "\\]") : plain;
  return isInCell ? inLink.replaceAll("|", "\\|") : inLink;
}

/** For an escaped text that starts a line. */
export function escapeLineStart(text: string): string {
  return text.replace(STARTS_BLOCK, "$&\\");
}

/** What follows a link's or an image's text, with its brackets. */
export function targetOf(address: string, title: string | undefined): string {
  const url = address.replace(/[\t\r\n]/g, "").replace(/[\\()<>|]|&(?=#?\w{1,32};)/g, "\\$&");
  const quoted = title?.replace(/\s+/g, " ").replace(/[\\"|&]/g, "\\$&");
  return `(${/^$|[\s\p{Cc}]/u.test(url) ? `<${url}>` : url}${quoted ? ` "${quoted}"` : ""})`;
}

/** A run of `sign` that is longer than any in the text. */
export function longerRun(text: string, sign: "`" | "$", shortest: number): string {
  const runs = text.match(sign === "`" ? /`+/g : /\$+/g) ?? [];
  return sign.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** Code or TeX in a line. A reader drops one space from each end, if both have one. */
export function spanOf(text: string, sign: "`" | "$"): string {
  const fence = longerRun(text, sign, 1);
  const hasSpaces = text.startsWith(" ") && text.endsWith(" ") && text.trim() !== "";
  const padding = hasSpaces || text.startsWith(sign) || text.endsWith(sign) ? " " : "";
  return fence + padding + text + padding + fence;
}
