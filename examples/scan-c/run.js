import { mkdirSync } from "node:fs";
import { example, run } from "../command.js";

console.log("A small trusted application, traced with no model.\n");
mkdirSync("out", { recursive: true });
await run("kit-taint", ["scan", example("analyze-c/vault"), "--out", "out/scan.html"]);
console.log("Open a finding in out/scan.html to see the way of its data.");
