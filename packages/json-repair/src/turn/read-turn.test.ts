import { codesOf } from "@tooling/testing";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { RULES as INTENTS } from "./examples.js";
import { readTurn } from "./index.js";
import { RULES as STRAYS } from "./stray-calls.js";
import { object, RENDERED, REPORTED, TEXT, tools, withoutIds } from "./turns.test-helpers.js";

const warningsOf = ({ diagnostics }) =>
  codesOf({ diagnostics: diagnostics.filter(({ severity }) => severity !== "info") });
const outcome = (reply, options = { tools }) => {
  const result = readTurn(reply, options);
  return [result.value?.calls.map((call) => call.arguments), warningsOf(result)];
};
const NOW = '<tool_call>{"name": "now", "arguments": {}}</tool_call>';
const BARE = '{"name": "now", "arguments": {}}';
const fence = (body, language = "json") => `\`\`\`${language}\n${body}\n\`\`\``;
const inTags = (body) => `<tool_call>\n<function=save>\n${body}\n</function>\n</tool_call>`;

test("reads what the templates of 62 models write", () => {
  const read = RENDERED.map(({ id, reply, tools }) => {
    const result = readTurn(reply, { tools });
    return [id, withoutIds(result), result.value?.text, result.value?.reasoning, warningsOf(result)];
  });
  expect(read).toEqual(
    RENDERED.map(({ id, calls, text, reply }) => [
      id,
      calls,
      ...(reply.startsWith("<|channel|>analysis") ? ["", text] : [text, ""]),
      [],
    ]),
  );
});

test.each(REPORTED)("$id", ({ reply, tools, calls, warn }) => {
  const result = readTurn(reply, { tools });
  expect([withoutIds(result) ?? null, result.ok && warningsOf(result).length > 0]).toEqual([calls, warn]);
});

describe("text and reasoning", () => {
  test.each([
    ["<think>\nHm.\n</think>\n\nHi.<|im_end|>", "Hi.", "Hm.", []],
    [
      "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hi.<|return|>",
      "Hi.",
      "Hm.",
      [],
    ],
    ['<|channel|>final <|constrain|>json<|message|>{"a": 1}', '{"a": 1}', "", []],
    ["<|channel>thought\nHm.<channel|>Hi.<turn|>", "Hi.", "Hm.", []],
    [`Before.\n${NOW}\nAfter.`, "Before.\n\nAfter.", "", []],
    ["<think>End with `</think>`.</think>Use the <think> tag.", "Use the <think> tag.", "End with `</think>`.", []],
    [
      `${fence("<think>\n<|im_end|>", "")}\n<s>old</s> new`,
      `${fence("<think>\n<|im_end|>", "")}\n<s>old</s> new`,
      "",
      [],
    ],
    [
      '{"doc": "<tool_call>", "of": {"name": "now", "arguments": {}}}',
      '{"doc": "<tool_call>", "of": {"name": "now", "arguments": {}}}',
      "",
      ["only-example"],
    ],
    ["Was <s>$20</s>", "Was <s>$20</s>", "", []],
    ["Done.</s>", "Done.", "", []],
    [fence("<think>x</think>", ""), fence("<think>x</think>", ""), "", []],
    [`${BARE}, ${BARE}`, "", "", []],
    ["Hm.</think>Hi.", "Hm.Hi.", "", ["unopened-reasoning"]],
    ["<tool_response>12:00</tool_response>It is noon.", "It is noon.", "", ["invented-result"]],
    ["<tool_call>[]</tool_call>No tool fits.", "No tool fits.", "", []],
  ])("%j", (reply, text, reasoning, codes) => {
    const result = readTurn(reply, { tools });
    expect([result.value.text, result.value.reasoning, warningsOf(result)]).toEqual([text, reasoning, codes]);
  });

  test.each([
    ["Hm.</think>Hi.", "Hi.", "Hm.", 0, []],
    ["<think>Hm.</think>Hi.", "Hi.", "Hm.", 0, []],
    [`Maybe ${NOW}.</think>Hi.`, "Hi.", `Maybe ${NOW}.`, 0, ["call-in-reasoning"]],
    [`Hm.${NOW}`, "", "Hm.", 1, ["missing-tag"]],
    [`Maybe ${NOW} but first I`, "", `Maybe ${NOW} but first I`, 0, ["unfinished-reasoning", "call-in-reasoning"]],
    [`Hm.${NOW}[e~[\n`, "", "Hm.", 1, ["missing-tag"]],
    ["Hm, and", "", "Hm, and", 0, ["unfinished-reasoning"]],
  ])("where the prompt opened the reasoning: %j", (reply, text, reasoning, count, codes) => {
    const { value, diagnostics } = readTurn(reply, { tools, startsInReasoning: true });
    expect([value.text, value.reasoning, value.calls.length, warningsOf({ diagnostics })]).toEqual([
      text,
      reasoning,
      count,
      codes,
    ]);
  });
});

test.each([
  [`${NOW}</think>No.`, [], ["call-in-reasoning"]],
  [`<think>${NOW}</think>${NOW}`, [{}], []],
  [fence(BARE), [{}], []],
  [`I'll check.\n${fence(NOW, "xml")}`, [{}], []],
  [`Here:\n${fence(BARE)}\nThat gets the time.`, [{}], ["fenced-call"]],
  [`You could run this:\n${fence(BARE)}`, [], ["only-example"]],
  [`${fence(NOW, "")}\nShall I?`, [], ["only-example"]],
  [`The format:\n${fence(`# A call\n${NOW}`, "")}`, [], ["only-example"]],
  [fence("xs = 1\n[f(a=x) for x in xs]", "python"), [], []],
  [fence("print(default_api.save(n=1))\nprint(now())", "tool_code"), [{ n: 1 }, {}], []],
  [`You might try:\n${fence("now()", "tool_code")}`, [], ["only-example"]],
  [`Action:\n${fence('[{"tool_name": "save", "parameters": {"n": 1}}]')}`, [{ n: 1 }], ["fenced-call"]],
  [`Action: save\nAction Input: ${fence('{"n": 1}')}`, [{ n: 1 }], []],
  ["Action: save\nAction Input: a.md", undefined, ["bad-tool-call"]],
  ["Action: Click\nAction Input: the button", [], []],
  [
    "Action: now\nAction Input: {}\nObservation: noon\nAction: save\nAction Input: {}",
    [{}],
    ["invented-result", "invented-call"],
  ],
  [`Shall I?<|im_end|>\n<|im_start|>user\nYes.<|im_end|>${NOW}`, [], ["invented-result", "invented-call"]],
  [`${NOW}<tool_response>noon</tool_response>${NOW}`, [{}], ["invented-result", "invented-call"]],
  ['{"reasoning": "So the answer is', [], []],
  ['{"thought": "Hm.", "name": "now", "arguments": {}}', [{}], []],
  ['{"thought": "Hm.", "name": "save", "arguments": {"path": "a', undefined, ["truncated"]],
  ["Observation: it is late.", [], []],
  ['{"content": "x", "tool_calls": [{"name": "save", "arguments": {"path": "b', undefined, ["truncated"]],
  [`{"content": "x", "tool_calls": [${BARE}]} is what the API gives.`, [], ["only-example"]],
  [`It's {'a': it's} ${NOW}`, [{}], []],
  [`{"a: 1} ${NOW}`, undefined, ["bad-tool-call"]],
  [`${fence(BARE)}\nAnything else?`, [{}], ["fenced-call"]],
  [fence('<function name="now">\n</function>', "html"), [], ["only-example"]],
  ["The docs name </tool_call> and <function=name> together.", [], []],
  ["<|start|>assistant<|channel|>fin", undefined, ["truncated"]],
  [`${BARE}\n</tool_call>`, [{}], []],
  [`{"message": "Wait.", "tool_calls": [${BARE}]}`, [{}], []],
  [`<tool_call>${BARE}}</tool_call>`, [{}], ["extra-bracket"]],
  [`<tool_call>${BARE}, "n": 1}</tool_call>`, undefined, ["bad-tool-call"]],
  [`<tool_call>${BARE}\n${NOW}`, [{}, {}], ["missing-tag"]],
  ["assistantcommentary to=functions.now json{}", [{}], []],
  ['<|tool_call>call:save{"path": "a,b"}<tool_call|>', [{ path: "a,b" }], []],
])("whether a call is made: %j", (reply, calls, codes) => {
  expect(outcome(reply)).toEqual([calls, codes]);
});

test.each([
  ['⟦use save⟧{"path": "a"}⟦/use⟧', undefined, ["bad-tool-call"]],
  ["<do tool='save'><in k='path'>a</in></do>", undefined, ["bad-tool-call"]],
  ["<|go|>now<|/go|>", undefined, ["bad-tool-call"]],
  ['save(path="a")', undefined, ["bad-tool-call"]],
  ['{"action": "save", "action_input": {"path": "a"}}', undefined, ["bad-tool-call"]],
  ['One would write save(path="a") for that.', [], ["only-example"]],
  [fence('x = 1\nsave(path="a")', "python"), [], ["only-example"]],
  ["now() returns the time.", [], ["only-example"]],
  ["SELECT now();", [], ["only-example"]],
  ['if (name === "save") {\n  const path = args.path;\n}', [], ["only-example"]],
  ["I can save a file to any path, or tell you what time it is now.", [], []],
  ["- `save`: writes the text to a path\n- <b>now</b>: the time", [], []],
])("a tool's name in an unknown form: %j", (reply, calls, codes) => {
  expect(outcome(reply)).toEqual([calls, codes]);
});

test.each(INTENTS)("$intent: $example", ({ example, intent }) => {
  const expected = { made: [[{}], []], example: [[], ["only-example"]], unclear: [[{}], ["fenced-call"]] };
  expect(outcome(example.replace("CALL", NOW).replace("BARE", BARE))).toEqual(expected[intent]);
});

test.each(STRAYS)("a stray $is: $example", ({ example, is }) => {
  expect(outcome(example)).toEqual(is === "call" ? [undefined, ["bad-tool-call"]] : [[], ["only-example"]]);
});

describe("values in tags", () => {
  test.each(["02134", "null", '{"a": 1.50}', "    indented\n", "", "a </parameter> b"])("%j stays text", (text) => {
    expect(outcome(inTags(`<parameter=text>\n${text}\n</parameter>`))).toEqual([[{ text }], []]);
  });

  test("a whole call in a value is part of it, and a cut after that call is no end", () => {
    const text = `So:\n${inTags("<parameter=path>\na\n</parameter>")}`;
    const reply = inTags(`<parameter=text>\n${text}\nEnd.\n</parameter>`);
    expect(outcome(reply)).toEqual([[{ text: `${text}\nEnd.` }], []]);
    expect(outcome(reply.slice(0, reply.indexOf("\nEnd.")))).toEqual([undefined, ["truncated"]]);
  });

  test.each([
    [
      inTags("<parameter=text>\na\n</parameter>\n</function>\nb\n</parameter>"),
      [{ text: "a\n</parameter>\n</function>\nb" }],
      ["mark-in-value"],
    ],
    [
      inTags("<parameter=text>\nUse <parameter=path> here\n</parameter>"),
      [{ text: "Use <parameter=path> here" }],
      ["mark-in-value"],
    ],
    [inTags("<parameter=text>\r\na\r\n</parameter>\r"), [{ text: "a" }], []],
    [inTags("<parameter=text>\na\n</parameter>\nb\n</parameter>"), [{ text: "a\n</parameter>\nb" }], ["mark-in-value"]],
    [inTags('<parameter=text>a</parameter>\n<parameter name="n">1</parameter>'), undefined, ["bad-tool-call"]],
    [
      "<tool_call>save<arg_key>text</arg_key><arg_value>a</arg_value><arg_key>n</arg_key>5</arg_value></tool_call>",
      undefined,
      ["bad-tool-call"],
    ],
    [
      "<tool_call>save<arg_key>text</arg_key><arg_value>a</arg_value>n</arg_key><arg_value>5</arg_value></tool_call>",
      undefined,
      ["bad-tool-call"],
    ],
    ['<save>\n<form id="a"></form>\n</save>', [], []],
    [inTags("<parameter=n>1</parameter><parameter=n>2</parameter>"), undefined, ["bad-tool-call"]],
    ["<tool_call><function=save><parameter=n>1</parameter></tool_call>", [{ n: 1 }], ["missing-tag"]],
    [
      "<function=save><parameter=n>1</parameter></function><parameter=path>a</parameter></function>",
      undefined,
      ["bad-tool-call"],
    ],
    ["<save>\n<path>a.md\n<text>hi</text>\n</save>", [{ path: "a.md", text: "hi" }], ["missing-tag"]],
    [
      "<save>\n<text>\n<svg>\n<path>x</path>\n</svg>\n</text>\n</save>",
      [{ text: "<svg>\n<path>x</path>\n</svg>" }],
      [],
    ],
    ["<save><tags><item>a</item></tags></save>", [{ tags: ["a"] }], []],
    ["<save>a.md</save>", undefined, ["bad-tool-call"]],
  ])("%j", (reply, calls, codes) => {
    expect(outcome(reply)).toEqual([calls, codes]);
  });

  test("where the schema takes text and more, JSON is a guess, unless the format gives the type", () => {
    const options = { tools: { f: object({ a: { anyOf: [TEXT, { type: "null" }] } }) } };
    const reply = (more) => `<invoke name="f"><parameter name="a"${more}>null</parameter></invoke>`;
    expect(["", ' string="true"', ' string="false"'].map((more) => outcome(reply(more), options))).toEqual([
      [[{ a: null }], ["guessed-type"]],
      [[{ a: "null" }], []],
      [[{ a: null }], []],
    ]);
  });
});

test("gives the ids that the model wrote, and what the schema makes of the arguments", () => {
  const options = { tools: { f: z.object({ n: z.int().default(7) }) } };
  const replies = [
    "[TOOL_CALLS]f[CALL_ID]abc[ARGS]{}",
    "<|tool_call_begin|>functions.f:3<|tool_call_argument_begin|>{}<|tool_call_end|>",
  ];
  expect(replies.map((reply) => readTurn(reply, options).value.calls)).toEqual(
    ["abc", "functions.f:3"].map((id) => [{ name: "f", arguments: { n: 7 }, id }]),
  );
});

test("a repair has its place in the reply", () => {
  const { diagnostics } = readTurn('Hi.\n<tool_call>{"name": "f", "arguments": {"a": 1,},\n}</tool_call>');
  expect(diagnostics).toMatchObject([
    { line: 2, column: 46 },
    { line: 2, column: 48 },
  ]);
});

test("refuses what is no text, or too long, and throws for what is no format", () => {
  expect([readTurn(null), readTurn("abc", { maxLength: 2 })].map(codesOf)).toEqual([["not-text"], ["too-large"]]);
  for (const format of [{ ok: true }, { version: 1, calls: [{}] }])
    expect(() => readTurn("", { format })).toThrow(/learnFormat/);
});
