import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** A Verdaccio on loopback that anyone may publish `@kit/*` to, and that knows no other registry. */
export async function startRegistry(folder: string): Promise<{ url: string; stop(): void }> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");

  const config = {
    storage: "storage",
    web: { enable: false },
    packages: { "@kit/*": { access: "$all", publish: "$all" } },
    log: { type: "stdout", level: "error" },
  };
  writeFileSync(join(folder, "verdaccio.json"), JSON.stringify(config));
  const bin = join(import.meta.dirname, "../node_modules/verdaccio/bin/verdaccio");
  const server = spawn(
    process.execPath,
    [bin, "--config", join(folder, "verdaccio.json"), "--listen", `127.0.0.1:${port}`],
    { stdio: "ignore" },
  );
  const url = `http://127.0.0.1:${port}/`;
  for (let attempt = 0; attempt < 300; attempt++) {
    if (
      await fetch(`${url}-/ping`).then(
        ({ ok }) => ok,
        () => false,
      )
    )
      return { url, stop: () => void server.kill() };
    await setTimeout(200);
  }
  server.kill();
  throw new Error("Verdaccio did not start.");
}
