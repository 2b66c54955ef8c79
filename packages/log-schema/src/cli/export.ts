// `export`: one row per field.
import { renderReport } from "@kit/report";
import { oneOf, parseOptions, print, UsageError } from "@tooling/command";
import { rowsOf } from "../log-rows.js";
import { openBatch, SHARED } from "./batch.js";
import { flag, printJson, text } from "./shared.js";

export async function exportRows(args: string[]): Promise<number> {
  const { values, positionals } = parseOptions(args, { ...SHARED, format: text, "show-secrets": flag });
  const format = oneOf("--format", values.format ?? (values.json ? "jsonl" : "csv"), ["csv", "jsonl"]);
  const batch = await openBatch(positionals, values.suite);
  const secrets = batch.secrets(values["show-secrets"]);
  let columns: string[] | undefined;
  for (const { file, log } of batch.entries()) {
    const rows = rowsOf(log, secrets).map((row) => ({ file, ...row }));
    if (format === "jsonl") for (const row of rows) await printJson(row);
    else if (rows[0]) {
      const own = Object.keys(rows[0]);
      if (columns && own.length !== columns.length)
        throw new UsageError("Case logs and logs of format 2.0 have other columns. Export them apart, or as jsonl.");
      const csv = renderReport(
        { title: "", sections: [{ kind: "table", columns: own, rows: rows.map(Object.values) }] },
        "csv",
      );
      await print(columns ? csv.slice(csv.indexOf("\n") + 1) : csv);
      columns = own;
    }
  }
  return batch.finish();
}
