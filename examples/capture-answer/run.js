import { example, run } from "../command.js";

console.log("A made-up chat page with a whole answer, and one that a system message cut into.\n");
const page = [example("capture-answer/chat.html"), "--scope", ".bot", "--case", "parking", "--force"];
await run("kit-answer", ["capture", ...page, "--pick", "first", "--question", "Q1", "--out", "out/answers/q1.md"]);
await run("kit-answer", ["capture", ...page, "--question", "Q2", "--out", "out/answers/q2.md"]);
await run("kit-answer", ["export", "out/answers"]);
