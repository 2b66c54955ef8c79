import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

export const chromiumPath: string | undefined = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

/** Whether browser tests must be skipped. CI never skips them. */
export function lacksBrowser(what: string): boolean {
  if (chromiumPath) return false;
  if (process.env.CI) throw new Error("CI needs chromium on PATH.");
  process.stderr.write(`\nSKIPPED: the browser tests of ${what}, because there is no chromium on PATH.\n`);
  return true;
}

export function launchBrowser(...flags: string[]): Promise<Browser> {
  return chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}

/** The address of the browser that the tests share. */
export const browserUrl = (): string => process.env.KIT_BROWSER_URL ?? "";

/** Closing it only ends the connection. */
export function connectToBrowser(): Promise<Browser> {
  return chromium.connectOverCDP(browserUrl());
}
