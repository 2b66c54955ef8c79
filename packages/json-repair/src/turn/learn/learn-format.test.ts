import { Template } from "@huggingface/jinja";
import { codesOf } from "@tooling/testing";
import { expect, test } from "vitest";
import { learnFormat, readTurn } from "../index.js";
import { eventsOf, tools, withoutIds } from "../turns.test-helpers.js";

const NAME = "{{ c.function.name }}";
const JSON_ARGUMENTS = "{{ c.function.arguments | tojson }}";
const VALUE = "{{ v if v is string else v | tojson }}";
const NEWLINE = "{{ '\\n' }}";
const loop =
  (over) =>
  (body, between = "") =>
    `{% for ${over} %}${body}{% if not loop.last %}${between}{% endif %}{% endfor %}`;
const eachCall = loop("c in m.tool_calls");
const eachArgument = loop("k, v in c.function.arguments | items");
const templateOf = (calls, { reasoning = "", prompt = "" } = {}) =>
  `{% for m in messages %}{% if m.role == 'user' %}<|user|>{{ m.content }}{% else %}<|bot|>${reasoning}{{ m.content }}` +
  `{% if m.tool_calls %}${calls}{% endif %}<|over|>{% endif %}{% endfor %}{% if add_generation_prompt %}<|bot|>${prompt}{% endif %}`;

/** No model writes these. */
const INVENTED = {
  "a name and JSON": eachCall(`<|act|>${NAME}<|with|>${JSON_ARGUMENTS}<|/act|>`),
  "a list of JSON with its own keys": `<run>[${eachCall(`{"fn": "${NAME}", "with": ${JSON_ARGUMENTS}}`, ", ")}]</run>`,
  "JSON with no delimiter": eachCall(`{"action": "${NAME}", "action_input": ${JSON_ARGUMENTS}}`, NEWLINE),
  "a name deep in JSON": eachCall(`<use>{"kind": "go", "to": {"n": "${NAME}", "p": ${JSON_ARGUMENTS}}}</use>`),
  "numbered calls": `<|tools|>${eachCall(`#{{ loop.index }} ${NAME} -> ${JSON_ARGUMENTS}`, " ;; ")}<|/tools|>`,
  "a fence": eachCall(`${NEWLINE}\`\`\`tool:${NAME}${NEWLINE}${JSON_ARGUMENTS}${NEWLINE}\`\`\``),
  Python: eachCall(`<<do>>${NAME}(${eachArgument("{{ k }}={{ v | tojson }}", ", ")})<</do>>`),
  "keys as tags": eachCall(`⟦fn:${NAME}⟧${eachArgument(`⟦{{ k }}⟧${VALUE}⟦/{{ k }}⟧`)}⟦/fn⟧`),
  "the name as a tag": eachCall(`${NEWLINE}<${NAME}>${eachArgument(`<{{ k }}>${VALUE}</{{ k }}>`)}</${NAME}>`),
  lines: eachCall(
    `${NEWLINE}@@call ${NAME}${NEWLINE}${eachArgument(`@@arg {{ k }}${NEWLINE}${VALUE}${NEWLINE}`)}@@end`,
  ),
  "lines of JSON": eachCall(
    `${NEWLINE}CALL ${NAME}${NEWLINE}${eachArgument(`{{ k }}: {{ v | tojson }}${NEWLINE}`)}END`,
  ),
  separators: eachCall(`<|go|>${NAME}<|:|>${eachArgument(`{{ k }}<|=|>${VALUE}`, "<|,|>")}<|stop|>`),
  "escaped attributes": eachCall(
    `<call fn="${NAME}"${eachArgument(` {{ k }}="{{ (v if v is string else v | tojson) | replace("&", "&amp;") | replace('"', "&quot;") }}"`)}/>`,
  ),
  "types as tags": eachCall(
    `<f n="${NAME}">${eachArgument('{% if v is string %}<s k="{{ k }}">{{ v }}</s>{% else %}<j k="{{ k }}">{{ v | tojson }}</j>{% endif %}')}</f>`,
  ),
};
const CALLS = [
  { name: "save", arguments: { path: "02134", text: 'a < "b" &\n  c', n: 3, tags: ["x y"] } },
  { name: "now", arguments: {} },
];

test.each(Object.entries(INVENTED))("learns %s, as JSON that can be saved", async (_name, calls) => {
  const template = templateOf(calls);
  const format = JSON.parse(JSON.stringify((await learnFormat(template)).value));
  const message = { role: "assistant", content: "On it.\n", tool_calls: CALLS.map((call) => ({ function: call })) };
  const reply = new Template(template).render({ messages: [message] }).replace("<|bot|>", "");
  const result = readTurn(reply, { tools, format, strict: true });
  expect([result.value?.text, withoutIds(result)]).toEqual(["On it.", CALLS]);
  expect(eventsOf(reply, { tools, format }).at(-1).result).toEqual(result);
});

test("learns that the prompt opens the reasoning, also from a file with a BOM and CRLF", async () => {
  const template = templateOf(INVENTED["a name and JSON"], {
    reasoning: "[ponder]{{ m.reasoning_content }}\n[/ponder]",
    prompt: "[ponder]",
  });
  const { value: format } = await learnFormat(`\ufeff${template.replaceAll("\n", "\r\n")}`);
  expect(readTurn("Hm.[/ponder]Hi.<|over|>", { format }).value).toEqual({ text: "Hi.", reasoning: "Hm.", calls: [] });
});

test("a format reads the other spellings of its own family, and no other family", async () => {
  const { value: format } = await learnFormat(
    templateOf(eachCall(`<tool_call>{"name": "${NAME}", "arguments": ${JSON_ARGUMENTS}}</tool_call>`)),
  );
  const replies = ["<function=now></function>", "<|tool_call>call:now{}<tool_call|>"];
  expect(replies.map((reply) => withoutIds(readTurn(reply, { tools, format })))).toEqual([[CALLS[1]], undefined]);
});

test.each([
  ["{% if %}", "bad-template"],
  ["{{ raise_exception('No.') }}", "bad-template"],
  ["", "unknown-format"],
  [templateOf(""), "unknown-format"],
  [
    templateOf(eachCall(`<f>${NAME}${eachArgument("<k>{{ k }}</k><v>{{ v | string | upper }}</v>")}</f>`)),
    "unknown-format",
  ],
  [undefined, "not-text"],
])("refuses %j", async (template, code) => {
  expect(codesOf(await learnFormat(template))).toEqual([code]);
});
