// The formats that are read when none is given: one row for each family. The names in the comments are for people.

import { REASONING_DELIMITERS } from "../../find/reasoning.js";
import type { CallFormat, Span, TagArguments, TurnFormat } from "./format.js";

type Family = Omit<TurnFormat, "version">;

const JSON_CALL = { as: "json-call" } as const;
const JSON_ARGUMENTS = { as: "json" } as const;
const PYTHON = { as: "python" } as const;
const ON_OWN_LINES = ["\n", "\n"] as const;

const tags = (opens: string | string[], closes: string, more?: Partial<TagArguments>): TagArguments => ({
  as: "tags",
  value: { opens, closes },
  ...more,
});
const element = (name: string): Span => ({ opens: `<${name}>`, closes: `</${name}>` });
const elements = (...names: string[]): Span => ({
  opens: names.map((name) => `<${name}>`),
  closes: names.map((name) => `</${name}>`),
});

/** The rows that `extractJson` reads too. */
export function usualReasoning(): Span[] {
  return REASONING_DELIMITERS.map(({ opens, closes, alsoCloses = [] }) => ({
    opens,
    closes: [...closes, ...alsoCloses],
  }));
}

/** A function, so that a bundle which reads no turns can leave the table out. */
export function families(): Family[] {
  return [
    afterCallDelimiter(),
    channels(),
    ...withJson(),
    ...withTags(),
    ...prompted(),
    { reasoning: usualReasoning() },
    // What ends a turn, where a server leaves it in, and what starts the user's.
    {
      results: [
        {
          opens: [
            "<|im_start|>user",
            "<|start_header_id|>user",
            "<start_of_turn>user",
            "<|start_of_role|>user",
            "<｜User｜>",
          ],
        },
      ],
      text: {
        closes: [
          ...["im_end", "eot_id", "eom_id", "endoftext", "end_of_text", "role_end", "eot"].map((name) => `<|${name}|>`),
          ...["<end_of_turn>", "<end_of_sentence>", "<seed:eos>", "<|assistant_end|>", "<|observation|>"],
          ...["</s>{end}", "</assistant>{end}", "<sep>{end}", "[e~[{end}", "<|user|>{end}"],
          ...["<SPECIAL_12>", "<SPECIAL_11>Assistant"],
        ],
      },
    },
  ];
}

/**
 * Hermes, Qwen, Granite, Llama, Mistral, GLM, Nemotron and LFM, whose models also mix one's delimiter with another's
 * call.
 */
function afterCallDelimiter(): Family {
  const opens = [
    ...["<tool_call>", "<tool_calls>", "<TOOLCALL>", "[TOOL_CALLS]", "<|python_tag|>", "<|tool_call|>"],
    ...["<|tool_call_start|>", "<|function_call|>", "<function_call>"],
  ];
  const closes = ["</tool_call>", "</tool_calls>", "</TOOLCALL>", "<|tool_call_end|>", "</function_call>"];
  const functionTag = { opens: ["<function={name}>", '<function="{name}">'], closes: "</function>" };
  return {
    text: { closes: "<|tool_call_end|>" },
    results: [elements("tool_response", "tool_result"), { opens: "[TOOL_RESULTS]", closes: "[/TOOL_RESULTS]" }],
    calls: [
      { list: { opens, separator: [",", ";"], closes }, arguments: JSON_CALL },
      {
        list: { opens, closes },
        call: functionTag,
        arguments: tags("<parameter={key}>", "</parameter>", { padding: ON_OWN_LINES }),
      },
      { list: { opens, closes }, call: functionTag, arguments: JSON_ARGUMENTS },
      {
        call: { opens: "<tool_call> {name}", closes: "</tool_call>" },
        arguments: tags("<arg_key>{key}</arg_key><arg_value>", "</arg_value>"),
      },
      {
        list: { opens, closes },
        call: { opens: ["{name}[CALL_ID]{id}[ARGS]", "{name}[CALL_ID]{id}", "{name}[ARGS]", "{name}"] },
        arguments: JSON_ARGUMENTS,
      },
      {
        list: {
          opens: [...opens.map((delimiter) => `${delimiter} [`), "{line}["],
          separator: ",",
          closes: ["]", ", ]", ...closes],
        },
        call: { opens: "{name}" },
        arguments: PYTHON,
      },
    ],
  };
}

/** gpt-oss, also with its special tokens removed; and Muse. */
function channels(): Family {
  const inMessage = (...headers: string[]): string[] => headers.flatMap((each) => [each, `<|start|>assistant ${each}`]);
  const toTool = [
    ...inMessage("<|channel|>commentary to={name}", "<|channel|>analysis to={name}"),
    ...["<|start|>assistant to={name}", "{start}to={name}"],
  ];
  const toToolUnmarked = ["assistantcommentary to={name}", "assistant to={name}", "{start}commentary to={name}"];
  const first = (header: string): string[] => [`{start}${header}`, `<|start|>assistant ${header}`];
  return {
    reasoning: [
      { opens: inMessage("<|channel|>analysis<|message|>"), closes: "<|end|>" },
      { opens: first("to=self<|message|>"), closes: "<|eom|>" },
    ],
    text: {
      opens: [
        ...inMessage("<|channel|>final{any}<|message|>", "<|channel|>{word}<|message|>"),
        ...first("to=user<|message|>"),
        ...first("to=commentary<|message|>"),
      ],
      closes: ["<|end|>", "<|call|>", "<|return|>", "<|eom|>"],
    },
    results: [{ opens: "<|start|>functions.", closes: "<|end|>" }],
    calls: [
      {
        list: { closes: ["<|call|>", "<|end|>"] },
        call: {
          opens: [
            ...[...toTool, ...toToolUnmarked].map((header) => `${header}{any}<|message|>`),
            ...[...toTool, ...toToolUnmarked].flatMap((header) =>
              ["", "commentary", "<|channel|>commentary", "<|constrain|>"].map((more) => `${header} ${more} json`),
            ),
          ],
        },
        arguments: JSON_ARGUMENTS,
      },
      invoke("atem:", {
        opens: ["<atem:function_calls>", ...first("to={word}<|message|><atem:function_calls>")],
        closes: "</atem:function_calls>",
      }),
    ],
  };
}

function invoke(prefix: string, list: Span): CallFormat {
  const named = (tag: string, field: string, rest = ""): string[] =>
    ['"', "'"].map((quote) => `<${prefix}${tag} name=${quote}${field}${quote}${rest}>`);
  return {
    list,
    call: { opens: named("invoke", "{name}"), closes: `</${prefix}invoke>` },
    arguments: tags(
      [...named("parameter", "{key}"), ...named("parameter", "{key}", ' string="{type}"')],
      `</${prefix}parameter>`,
      { textType: "true" },
    ),
  };
}

function withJson(): Family[] {
  return [
    // DeepSeek R1 and V3
    {
      text: { closes: ["<｜end▁of▁sentence｜>", "<｜Assistant｜>"] },
      results: ["outputs", "output"].map((name) => ({
        opens: `<｜tool▁${name}▁begin｜>`,
        closes: `<｜tool▁${name}▁end｜>`,
      })),
      calls: [
        {
          list: { opens: "<｜tool▁calls▁begin｜>", closes: "<｜tool▁calls▁end｜>" },
          call: {
            opens: ["<｜tool▁call▁begin｜>function<｜tool▁sep｜>{name}", "<｜tool▁call▁begin｜>{name}<｜tool▁sep｜>"],
            closes: "<｜tool▁call▁end｜>",
          },
          arguments: JSON_ARGUMENTS,
        },
      ],
    },
    // Kimi K2
    {
      calls: [
        {
          list: { opens: "<|tool_calls_section_begin|>", closes: "<|tool_calls_section_end|>" },
          call: { opens: "<|tool_call_begin|> {name} <|tool_call_argument_begin|>", closes: "<|tool_call_end|>" },
          arguments: JSON_ARGUMENTS,
        },
      ],
    },
    // Command
    {
      text: {
        opens: ["<|START_TEXT|>", "<|START_RESPONSE|>"],
        closes: [
          "<|END_TEXT|>",
          "<|END_RESPONSE|>",
          "<|END_OF_TURN_TOKEN|>",
          "<|START_OF_TURN_TOKEN|>",
          "<|CHATBOT_TOKEN|>",
        ],
      },
      calls: [{ list: { opens: "<|START_ACTION|>", closes: "<|END_ACTION|>" }, arguments: JSON_CALL }],
    },
    // Gemma 4, and FunctionGemma
    {
      text: { closes: ["<turn|>", "<|tool_response>"] },
      calls: [
        {
          call: { opens: "<|tool_call>call:{name}", closes: "<tool_call|>" },
          arguments: { as: "json", quote: '<|"|>' },
        },
      ],
    },
    {
      text: { closes: "<start_function_response>" },
      calls: [
        {
          call: { opens: "<start_function_call>call:{name}", closes: "<end_function_call>" },
          arguments: { as: "json", quote: "<escape>" },
        },
      ],
    },
    // Apertus
    {
      calls: [
        {
          list: { opens: "<|tools_prefix|>", closes: "<|tools_suffix|>" },
          arguments: { as: "json-call", nameIsKey: true },
        },
      ],
    },
    // GigaChat
    {
      text: { closes: "<|message_sep|>" },
      calls: [{ list: { opens: "<|message_sep|> function call<|role_sep|>" }, arguments: JSON_CALL }],
    },
    // Solar
    {
      reasoning: [{ opens: ["<|think|>", "<|begin|>assistant<|think|>"], closes: "<|end|>" }],
      text: { opens: "<|content|>", closes: ["<|end|>", "<|begin|>assistant", "<|calls|>"] },
      calls: [
        {
          list: { opens: "<|tool_calls|>" },
          call: {
            opens: "<|tool_call:begin|>{id}<|tool_call:name|>{name}<|tool_call:args|>",
            closes: "<|tool_call:end|>",
          },
          arguments: JSON_ARGUMENTS,
        },
      ],
    },
    // Inkling
    {
      reasoning: [{ opens: "<|content_thinking|>", closes: "<|end_message|>" }],
      text: {
        opens: "<|content_text|>",
        closes: ["<|message_model|>", "<|end_message|>", "<|content_model_end_sampling|>"],
      },
      calls: [
        {
          list: {
            opens: ["<|message_model|>{word}", "{start}{tool}", ""].map(
              (name) => `${name}<|content_invoke_tool_json|>`,
            ),
            closes: "<|end_message|>",
          },
          arguments: JSON_CALL,
        },
      ],
    },
    // OLMo 3
    {
      calls: [{ list: { ...element("function_calls"), separator: "" }, call: { opens: "{name}" }, arguments: PYTHON }],
    },
    // Functionary 3.2
    {
      text: { opens: ["{start}all{line}", ">>>all{line}"] },
      calls: [{ call: { opens: ["{start}{tool}{line}", ">>>{tool}{line}"] }, arguments: JSON_ARGUMENTS }],
    },
  ];
}

function withTags(): Family[] {
  const m3 = "]<]minimax[>[";
  const [k3Opens, k3Closes] = ["open", "close"].map((side) => (tag: string) => `<|${side}|>${tag}<|sep|>`) as [
    (tag: string) => string,
    (tag: string) => string,
  ];
  return [
    // Seed
    {
      calls: [
        {
          list: { opens: "<seed:tool_call>", closes: "</seed:tool_call>" },
          call: { opens: "<function={name}>", closes: "</function>" },
          arguments: tags("<parameter={key}>", "</parameter>"),
        },
      ],
    },
    // DeepSeek V3.2 and V4
    { calls: [invoke("｜DSML｜", elements("｜DSML｜function_calls", "｜DSML｜tool_calls"))] },
    // MiniMax M3
    {
      calls: [
        {
          list: { opens: `${m3}<tool_call>`, closes: `${m3}</tool_call>` },
          call: { opens: `${m3}<invoke name="{name}">`, closes: `${m3}</invoke>` },
          arguments: tags(`${m3}<{key}>`, `${m3}</{key}>`, { nests: true }),
        },
      ],
    },
    // Kimi K3
    {
      reasoning: [{ opens: k3Opens("think"), closes: k3Closes("think") }],
      text: { opens: k3Opens("response"), closes: [k3Closes("response"), k3Closes("message"), "<|end_of_msg|>"] },
      calls: [
        {
          list: { opens: k3Opens("tools"), closes: k3Closes("tools") },
          call: { opens: k3Opens('call tool="{name}"{any}'), closes: k3Closes("call") },
          arguments: tags(k3Opens('argument key="{key}" type="{type}"'), k3Closes("argument"), { textType: "string" }),
        },
      ],
    },
    // Hunyuan 3
    {
      reasoning: [element("think:opensource")],
      text: { closes: "<｜hy_eos:opensource｜>" },
      calls: [
        {
          list: element("tool_calls:opensource"),
          call: {
            opens: "<tool_call:opensource>{name}<tool_sep:opensource>",
            closes: ["<end_of_tool_call:opensource>", "</tool_call:opensource>"],
          },
          arguments: JSON_ARGUMENTS,
        },
        {
          list: element("tool_calls:opensource"),
          call: { opens: "<tool_call:opensource>{name}<tool_sep:opensource>", closes: "</tool_call:opensource>" },
          arguments: tags(
            "<arg_key:opensource>{key}</arg_key:opensource><arg_value:opensource>",
            "</arg_value:opensource>",
          ),
        },
      ],
    },
    // MiniCPM
    {
      calls: [
        {
          call: { opens: '<function name="{name}">', closes: "</function>" },
          arguments: tags('<param name="{key}">', "</param>", { escapes: "cdata" }),
        },
      ],
    },
  ];
}

/** What agents ask for in their prompts. */
function prompted(): Family[] {
  const toolCode = { opens: "{line}```tool_code", separator: [",", ";"], closes: "```" };
  return [
    // Also MiniMax M2
    { calls: [invoke("", elements("function_calls", "minimax:tool_call", "tool_calls", "tool_call"))] },
    {
      calls: [
        {
          call: { opens: "{line}<{tool}>", closes: "</{tool}>" },
          arguments: tags("<{key}>", "</{key}>", { padding: ON_OWN_LINES, nests: true }),
        },
      ],
    },
    {
      results: [{ opens: "{line}Observation:" }],
      calls: [{ call: { opens: "{line}Action: {name}{line}Action Input:" }, arguments: JSON_ARGUMENTS }],
    },
    {
      calls: [
        { list: toolCode, call: { opens: "print({name}", closes: ")" }, arguments: PYTHON },
        { list: toolCode, call: { opens: "{name}" }, arguments: PYTHON },
        {
          list: { ...toolCode, opens: `${toolCode.opens} [`, closes: ["]", "```"] },
          call: { opens: "{name}" },
          arguments: PYTHON,
        },
      ],
    },
  ];
}
