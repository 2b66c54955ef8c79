import { runCommand } from "@tooling/command";
import { parse } from "./parse.js";

const HELP = `
Turns a model's taint analysis of C code into findings.

kit-taint parse [FILE…]
  Reads one reply, or JSON Lines of { reply, phase, sink: { file, line, name }, function?, chain? }.
  With - or no FILE, it reads standard input.
  --keep-duplicates   List a finding each time it was reported
  For a file that is one reply:
  --phase P           start, middle or end. Default: end if it has a verdict, or else middle
  --at FILE:LINE      The sink's place, for a finding that names none
  --sink NAME         The sink
  --function NAME     The function that the model was shown

Output:
  --out FILE          Write a report (.md, .html, .csv, .sarif) or the analysis (.json). May be repeated
  --json              Print the analysis instead of a list

Example: kit-taint parse replies.jsonl --out report.md

Exit code: 0 if all was read, 1 if some input was not or a chain is inconclusive, 2 for a wrong call.`;

await runCommand("kit-taint", HELP, { parse });
