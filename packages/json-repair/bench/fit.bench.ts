// fitJson beside JSON.parse with the validator alone, and beside BAML.
import { deepStrictEqual } from "node:assert";
import { Validator } from "@cfworker/json-schema";
import { unwrap } from "@kit/core";
import { fitJson } from "@kit/json-repair/fit";
import { measure, ms, printTable, times } from "@tooling/bench";
import * as z from "zod";
import { bamlParser, type PlainSchema } from "./baml.js";

const item = z.object({
  item_id: z.int(),
  name: z.string(),
  unit_price: z.number(),
  in_stock: z.boolean(),
  status: z.enum(["open", "in_progress", "done"]),
  note: z.string().optional(),
});
const schema = z.object({ items: z.array(item) });
const plain = JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io: "input" })));
const validator = new Validator(structuredClone(plain), "2020-12");
const baml = bamlParser(plain as PlainSchema);
const LARGEST_FOR_BAML = 1e5;
const ROUNDS = { small: 41, large: 9 };
const ITEM_LENGTH = 170;

/** The bent text has only what BAML also reads: numbers and booleans as strings, and members in capitals. */
function texts(size: number): { clean: string; bent: string } {
  const items = Array.from({ length: Math.round(size / ITEM_LENGTH) }, (_, i) => ({
    item_id: i,
    name: `Article number ${i}`,
    unit_price: i / 4,
    in_stock: i % 2 === 0,
    status: "done",
    note: "checked",
  }));
  const bent = items.map((each) => ({
    ...each,
    unit_price: String(each.unit_price),
    in_stock: String(each.in_stock),
    status: "DONE",
  }));
  const flat = (value: unknown): string => Buffer.from(JSON.stringify({ items: value }, null, 2)).toString();
  return { clean: flat(items), bent: flat(bent) };
}

let tenthTook = Number.NaN;
const rows = Object.entries({ "1 KB": 1e3, "10 KB": 1e4, "100 KB": 1e5, "1 MB": 1e6, "10 MB": 1e7 }).map(
  ([Size, size]) => {
    const { clean, bent } = texts(size);
    const withBaml = size <= LARGEST_FOR_BAML;
    deepStrictEqual(unwrap(fitJson(bent, schema)), JSON.parse(clean));
    if (withBaml) deepStrictEqual(baml(bent), JSON.parse(clean));
    const took = measure(
      {
        kit: () => fitJson(clean, schema),
        zod: () => schema.parse(JSON.parse(clean)),
        kitPlain: () => fitJson(clean, plain),
        plain: () => validator.validate(JSON.parse(clean)),
        fitting: () => fitJson(bent, schema),
        baml: () => withBaml && baml(bent),
      },
      withBaml ? ROUNDS.small : ROUNDS.large,
    );
    const growth = took.fitting / tenthTook;
    tenthTook = took.fitting;
    return {
      Size,
      "Fits: ÷ JSON.parse and zod": times(took.kit / took.zod),
      "Fits: ÷ JSON.parse and JSON Schema": times(took.kitPlain / took.plain),
      "Needs fitting": ms(took.fitting),
      "BAML ÷ Kit": withBaml ? times(took.baml / took.fitting) : "",
      "÷ a tenth of the size": Number.isNaN(growth) ? "" : times(growth),
    };
  },
);
printTable("Fitting", rows);
