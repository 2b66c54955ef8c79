import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { estimateTokens } from "./index.js";
import { createTiktokenCounter } from "./tiktoken/index.js";

const exact = createTiktokenCounter("o200k_base");
const orders = ["paper", "green tea", "a desk lamp", "batteries"].map((item, i) => ({
  id: 1040 + i,
  item,
  price: 3.5 * i,
  in_stock: i > 1,
  tags: ["office", "sale"],
}));

test.each(
  Object.entries({
    English:
      "The library opens at nine on weekdays and at ten on Saturdays. Members may borrow up to twelve books at a time, and can renew them twice unless another reader is waiting. If you return a book late, we send a reminder first; a small fee applies only after the second week.",
    Japanese:
      "図書館は平日の午前九時に開館します。利用者は一度に十二冊まで本を借りることができ、予約が入っていなければ二回まで延長できます。返却が遅れた場合は、まずメールでお知らせします。パスワードを忘れたときは、カウンターで再設定の手続きをしてください。",
    C: 'static int copy_name(struct user *user, const char *name, size_t length)\n{\n    if (length >= sizeof(user->name)) {\n        fprintf(stderr, "name too long: %zu\\n", length);\n        return -EINVAL;\n    }\n    memcpy(user->name, name, length);\n    user->name[length] = 0;\n    return 0;\n}\n',
    Thai: "ห้องสมุดเปิดให้บริการตั้งแต่เก้าโมงเช้าในวันธรรมดา สมาชิกสามารถยืมหนังสือได้ครั้งละไม่เกินสิบสองเล่ม และต่ออายุได้สองครั้งหากไม่มีผู้อื่นรอยืม หากคืนหนังสือล่าช้า เราจะส่งข้อความแจ้งเตือนก่อน",
    emoji: "🎉🚀🧪🐛✅❌👍🏽🇯🇵👨‍👩‍👧‍👦🤔🦀❤️🔥📦🛠️😀".repeat(3),
    base64: createHash("shake256", { outputLength: 600 }).update("kit").digest("base64"),
    JSON: JSON.stringify(orders),
    "indented JSON": JSON.stringify(orders, null, 2),
  }),
)("is within 15% of o200k on one paragraph of %s", (_name, text) => {
  expect(Math.abs(estimateTokens(text) / exact(text) - 1)).toBeLessThan(0.15);
});

test("is a whole number, and zero only for empty text", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      const count = estimateTokens(text);
      expect([Number.isInteger(count), count > 0]).toEqual([true, text !== ""]);
    }),
  );
});

test("the exact counter takes a model's name, and counts special tokens as text", () => {
  expect(createTiktokenCounter("gpt-4")("hello world")).toBe(2);
  expect(exact("<|endoftext|>")).toBeGreaterThan(1);
  expect(exact("a".repeat(8000))).toBe(1000);
  expect(() => createTiktokenCounter("../x")).toThrow(/unknown model.*o200k_base/);
});
