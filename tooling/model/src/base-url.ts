/** Completes a message that asks for one. */
export const BASE_URL_IS = "an address such as http://localhost:8080/v1";

export function isBaseUrl(given: string): boolean {
  return URL.canParse(given) && /^https?:$/.test(new URL(given).protocol);
}
