import { example, run } from "../command.js";

console.log("Two pytest runs of shop/. The edit between them fixes one bug and makes another.\n");
const [before, after] = [example("test-run/before.json"), example("test-run/after.json")];
await run("kit-test-delta", [before]);
console.log();
await run("kit-test-delta", [after, "--previous", before, "--fail-on", "regression"], 1);
