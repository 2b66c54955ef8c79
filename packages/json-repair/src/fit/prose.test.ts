import { codesOf } from "@tooling/testing";
import { expect, test } from "vitest";
import * as z from "zod";
import { ANSWER_FORMS, LETTER_WITH_TEXT, WORD_FORMS, YES_OR_NO } from "./answer-forms.js";
import { fitJson } from "./index.js";

const letter = z.enum(["A", "B", "C"]);
const mood = z.enum(["positive", "negative"]);

test.each([
  ...[...ANSWER_FORMS, ...WORD_FORMS].map(({ example }) => [example, mood, "positive"]),
  [YES_OR_NO.example, z.boolean(), false],
  ["The review seems positive.", mood, "positive"],
  ["Positive - it praises the staff.", mood, "positive"],
  [LETTER_WITH_TEXT.example, letter, "B"],
  ["The answer is (C).", letter, "C"],
  ["Answer: (C) a bank", letter, "C"],
  ["It's positive.", mood, "positive"],
  ["This is a **negative** review.", mood, "negative"],
  ["Based on the text, the tone is clearly 'positive'.", mood, "positive"],
  ["I would classify this review as negative.", mood, "negative"],
  ["**Final answer:**\nnegative", mood, "negative"],
  ["There are 3 apples in the box.", z.int(), 3],
  ["Let me count. The answer is: 42.", z.int(), 42],
  ["Total = $12.50", z.number(), 12.5],
  ["Yes, the email is spam.", z.boolean(), true],
  ["The statement is false.", z.boolean(), false],
])("%j gives an answer", (reply, schema, answer) => {
  const result = fitJson(reply, schema);
  expect([result.value, codesOf(result)[0]]).toEqual([answer, "answer-in-prose"]);
});

test.each([
  ["I doubt it is positive.", mood],
  ["Das ist nicht positive.", mood],
  ["It is anything but positive.", mood],
  ["The review is barely positive.", mood],
  ["Is it positive?", mood],
  ["It is positive. Calling it positive was a mistake.", mood],
  ["Nobody thinks that it is positive.", mood],
  ["Rate limited. Retry in 30 seconds.", z.number()],
  ["Status: 429", z.number()],
  ["503 - Service Unavailable", z.number()],
  ["Positive: no", mood],
  ["1. First, add the apples.", z.number()],
  ["The answer is (B) or (C).", letter],
  ["403 Forbidden", z.number()],
  ["The total is 2 Mio.", z.number()],
  ["See page 12.", z.number()],
  ["No, I cannot tell.", z.boolean()],
  ["No, it is not possible to say.", z.boolean()],
  ["I wish that were true.", z.boolean()],
])("%j gives none", (reply, schema) => {
  expect(fitJson(reply, schema).ok).toBe(false);
});

const worked = z.object({ reasoning: z.string(), answer: z.string() });
const STEPS = "## Step 1: Add\nWith [2, 3, 4] we get 9.";

test.each([
  [`${STEPS}\n\nThe final answer is: $\\boxed{\\frac{1}{2}}$`, "\\frac{1}{2}"],
  [`${STEPS}\n\nThe final answer is $\\boxed{9}$. I hope it is correct.`, "9"],
  [`${STEPS}\nTherefore, the answer is 9.`, "9"],
  [`Reasoning:\n\n${STEPS}\n\nAnswer: 9`, "9"],
  [`<think>Hm.</think>${STEPS}\n**Answer:**\n\\[ \\boxed{9} \\]`, "9"],
  [`${STEPS}\nAnswer: $\\boxed{1} or \\boxed{2}$`, "\\boxed{1} or \\boxed{2}"],
])("the worked answer %j", (reply, answer) => {
  const result = fitJson(reply, worked);
  expect([result.value, codesOf(result)]).toEqual([{ reasoning: STEPS, answer }, ["lost-braces"]]);
});

test("of two labels in a row, the answer follows the second", () => {
  expect(fitJson(`${STEPS}\n**Answer:** \`"answer": "9"\``, worked).value.answer).toBe("9");
});

test.each([
  [`${STEPS}\nAnswer: 9\nNo, that is wrong.`, worked],
  [`${STEPS}\nThe final answer is:`, worked],
  [`${STEPS}\nAnswer: 9`, z.object({ name: z.string(), answer: z.string() })],
  [`${STEPS}\nThe answer is not clear.`, worked],
  ["The answer is: 9", worked],
])("%j is no worked answer", (reply, schema) => {
  expect(fitJson(reply, schema).ok).toBe(false);
});

test.each(["Answer: 9", '**answer**: \\"9', '\\"answer\\": \\"9\\"'])(
  "%s at the end of the reasoning is the missing key",
  (line) => {
    const result = fitJson(`{"reasoning": "Add them.\\n\\n${line}"}`, worked);
    expect([result.value, codesOf(result)]).toEqual([{ reasoning: "Add them.", answer: "9" }, ["moved-key"]]);
  },
);

test.each(["(C)", "C)", "(c)."])("%s is the letter", (text) => {
  expect(fitJson({ choice: text }, z.object({ choice: letter })).value).toEqual({ choice: "C" });
});

test.each([
  ["No.", z.boolean(), false],
  ["(B).", letter, "B"],
])("reasoning may end in a sentence whose last word is %s", (word, answer, value) => {
  const result = fitJson(`${STEPS}\nTherefore, the answer is ${word}`, z.object({ reasoning: z.string(), answer }));
  expect(result.value).toEqual({ reasoning: STEPS, answer: value });
});
