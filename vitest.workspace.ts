// One test project per package, found by its folder.
import { readdirSync } from "node:fs";
import type { TestProjectConfiguration } from "vitest/config";

const folders: string[] = [
  ...readdirSync("packages").map((name) => `packages/${name}`),
  "tooling",
  "examples",
  "compatibility",
];

const runtime: TestProjectConfiguration[] = folders.map((folder) => ({
  extends: true,
  test: { name: folder.replace("packages/", ""), include: [`${folder}/**/*.test.ts`] },
}));

const types: TestProjectConfiguration = {
  test: {
    name: "types",
    include: [],
    typecheck: { enabled: true, tsconfig: "tsconfig.types.json", include: ["packages/*/src/**/*.test-d.ts"] },
  },
};

export const projects: TestProjectConfiguration[] = [...runtime, types];
