import { example, run } from "../command.js";

console.log("Six model-written replies about a small C program. Four are broken, and one of those is beyond repair.\n");
await run("kit-taint", ["parse", example("read-replies/replies.jsonl"), "--out", "out/replies.md"], 1);
console.log("\nWrote out/replies.md");
