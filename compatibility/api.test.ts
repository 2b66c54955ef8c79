// What programs rely on. A difference here is a change to the public API: adding is fine, anything else is a break.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { commandOf, repository, runBuilt, scratch } from "@tooling/testing";
import ts from "typescript";
import { expect, test } from "vitest";

const printer = ts.createPrinter({ removeComments: true });

test.each(readdirSync(join(repository, "packages")))(
  "the types, flags and diagnostic codes of @kit/%s",
  async (name) => {
    const read = (file) => readFileSync(join(repository, "packages", name, file), "utf8");
    const built = readdirSync(join(repository, "packages", name, "dist")).sort();
    const types = built
      .filter((file) => file.endsWith(".d.ts"))
      .map(
        (file) =>
          `// ${file}\n${printer.printFile(ts.createSourceFile(file, read(`dist/${file}`), ts.ScriptTarget.Latest))}`,
      );
    const help = built.includes("cli.js") ? runBuilt(name, ["--help"]).stdout : "";
    const flags = new Set(help.match(/^kit-[a-z-]+ [a-z]+|--[a-z][a-z-]*/gm));
    const documented =
      /^## Diagnostics\n([\s\S]*?)^## /m.exec(`${read(name === "core" ? "README.md" : "docs/reference.md")}## `)?.[1] ??
      "";
    const codes = [...documented.matchAll(/^\| (`.*?) \|/gm)].flatMap(([, cell]) => cell.match(/[a-z\d-]+/g));
    const code = built
      .filter((file) => /\.(?:js|d\.ts)$/.test(file))
      .map((file) => read(`dist/${file}`))
      .join();
    expect(codes.filter((each) => !code.includes(each.replace(/^(?:extracted|metadata)(?=-section)/, "")))).toEqual([]);

    // The hash in a shared chunk's name changes with any edit.
    const snapshot = [
      ...types,
      `// Command\n${[...flags].sort().join("\n")}\n`,
      `// Diagnostic codes\n${codes.sort().join("\n")}\n`,
    ]
      .join("\n")
      .replace(/-[\w-]{8}\.(d\.ts|js)/g, ".$1");
    await expect(snapshot).toMatchFileSnapshot(`api/${name}.txt`);
  },
);

test("the MCP tools", async () => {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [commandOf("test-delta"), "mcp"], cwd: scratch() }),
  );
  const { tools } = await client.listTools().finally(() => client.close());
  await expect(
    `${JSON.stringify(tools, (key, value) => (key === "description" ? undefined : value), 2)}\n`,
  ).toMatchFileSnapshot("api/mcp.txt");
});
