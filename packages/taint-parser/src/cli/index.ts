import { runCommand } from "@tooling/command";
import { analyze } from "./analyze.js";
import { parse } from "./parse.js";
import { replay } from "./replay.js";
import { scan } from "./scan.js";

const HELP = `
Finds where untrusted or secret data does harm in C code, with or without a model.

kit-taint scan DIR [--base-url URL --model M]
  Follows the data through DIR. It needs the packages web-tree-sitter and tree-sitter-c, and no model.
  With one, each finding is also confirmed or doubted; see analyze for what that needs.
  --rules R           optee, c or a JSON file. Default: optee if the code uses TEE_Param, or else c
  -D, --define N[=V]  A macro, as for the compiler. May be repeated. A compile_commands.json is read too
  -I, --include DIR   A folder of headers outside DIR. May be repeated
  --exclude GLOB      Leave out these files or folders, such as vendor or '*_test.c'. May be repeated
  --baseline FILE     An earlier analysis (--out FILE.json). What it lacks is marked as new
  --fail-on finding   Exit with 1 if there is a finding or, with --baseline, a new one; or if no input was found
  --min-confidence L  high, medium or low: what is shown and fails. Default: all fail, and the low are only counted
  --max-tokens N      For the question about one function. Default: 2500
  --concurrency, --timeout, --context-tokens, --log, --dry-run   As for analyze

kit-taint parse [FILE…]
  Reads one reply, or JSON Lines of { reply, phase, sink: { file, line, name }, function?, chain?, finish_reason? }.
  With - or no FILE, it reads standard input.
  --keep-duplicates   List a finding each time it was reported
  For a file that is one reply:
  --phase P           start, middle or end. Default: end if it has a verdict, or else middle
  --at FILE:LINE      The sink's place, for a finding that names none
  --sink NAME         The sink
  --function NAME     The function that the model was shown

kit-taint analyze DIR (--sink NAME… | --flows FILE) --base-url URL --model M
  Has a model follow each call chain in DIR to a sink. It needs the openai package, and takes any
  OpenAI-compatible server. The key is read from OPENAI_API_KEY.
  --sink NAME         A dangerous function. May be repeated
  --entry NAME        Where chains start. May be repeated. Default: functions that nothing calls
  --max-chains N      Default: 1000
  --flows FILE        Chains from another tool, instead of --sink
  --functions FILE    Their places, as { user_defined_functions: [{ name, file, line }] }
  --rules R           optee, c or a JSON file. Default: optee if the code uses TEE_Param, or else c
  --prompts FILE      JSON with any of system, start, middle, sink, end and retry
  --concurrency N     Default: 4
  --timeout SECONDS   For one reply. Default: 3600
  --context-tokens N  The model's context size. Default: the server's token counts tell if it dropped text
  --log FILE          Every prompt and reply; a second run goes on from it. Default: kit-taint.log.jsonl
  --dry-run           Print the calls and tokens that it would spend

kit-taint replay LOG [DIR]
  The same analysis with no model. DIR is needed when the source has moved.
  --view              Print the conversation instead

Output:
  --out FILE          Write a report (.md, .html, .csv, .sarif) or the analysis (.json). May be repeated
  --json              Print the analysis instead of a list

Example: kit-taint scan src --out report.html
Example: kit-taint parse replies.jsonl --out report.md
Example: kit-taint analyze src --sink memcpy --base-url http://localhost:8080/v1 --model my-model --out report.html

Exit code: 0 if all was read, 1 if some input or code was not, a chain or a review failed, or --fail-on applies,
2 for a usage error, 130 after Ctrl-C while a model is asked.`;

await runCommand("kit-taint", HELP, { scan, parse, analyze, replay });
