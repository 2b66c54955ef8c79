import { controlPicture } from "../wording.js";

const SPECIAL = /[&<>"\0-\x08\v\f\x0e-\x1f]/g;
const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** For an element's text or a double-quoted attribute. */
export function html(text: string): string {
  return text.search(SPECIAL) < 0 ? text : text.replace(SPECIAL, (sign) => ENTITIES[sign] ?? controlPicture(sign));
}
