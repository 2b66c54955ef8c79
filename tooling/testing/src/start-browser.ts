// Starts the one browser that all tests share.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { chromiumPath, launchBrowser } from "./browser.js";

export default async function startBrowser(): Promise<(() => Promise<void>) | undefined> {
  if (!chromiumPath) return undefined;
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const browser = await launchBrowser(`--remote-debugging-port=${port}`);
  process.env.KIT_BROWSER_URL = `http://127.0.0.1:${port}`;
  return () => browser.close();
}
