import type { Finding } from "@kit/core";

/** Plain data. It is stored as JSON, so its keys are snake_case. */
export interface Report {
  readonly title: string;
  /** The outcome in a sentence, shown first. */
  readonly verdict?: Verdict;
  /** Shown as given. */
  readonly generated_at?: string;
  readonly sections: readonly Section[];
}

export interface Verdict {
  readonly tone: Tone;
  readonly text: string;
  /** On a page, these words of the text lead to the section of that title. */
  readonly link?: { readonly text: string; readonly section: string };
}

export type Section = Figures | Table | Bars | HeatMap | Matrix | Code | Text | Findings;
export type Tone = "good" | "bad" | "unsure";
export type Cell = string | number | boolean | null;

interface Titled {
  readonly title?: string;
  /** A line under the title. */
  readonly note?: string;
}

export interface Figures extends Titled {
  readonly kind: "figures";
  readonly figures: readonly { readonly label: string; readonly value: string | number; readonly tone?: Tone }[];
}

export interface Table extends Titled {
  readonly kind: "table";
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  /** What CSV holds instead, such as the bare numbers of what people read as one cell. */
  readonly csv?: Pick<Table, "columns" | "rows">;
}

export interface Bars extends Titled {
  readonly kind: "bars";
  /** Shows 0.5 as 50%, on a scale that reaches 100%. */
  readonly unit?: "percent";
  readonly bars: readonly {
    readonly label: string;
    readonly value: number;
    readonly interval?: readonly [number, number];
  }[];
}

export interface HeatMap extends Titled {
  readonly kind: "heatmap";
  /** Colours it as a matrix is: the lower, the redder. Otherwise, the higher, the bluer. */
  readonly higher_is_better?: boolean;
  readonly unit?: "percent";
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  /** By row, then column. `null` is no data. */
  readonly values: readonly (readonly (number | null)[])[];
}

/** A heat map for many rows, whose cells open on their details. */
export interface Matrix extends Titled {
  readonly kind: "matrix";
  readonly unit?: "percent";
  readonly rows: readonly string[];
  readonly columns: readonly string[];
  /** By row, then column. `null` is no data. */
  readonly cells: readonly (readonly (MatrixCell | null)[])[];
  /** By row: an image that its cells open with, as a `data:` address or a relative one. */
  readonly row_images?: readonly (string | null)[];
  /** The head of each detail's table. */
  readonly detail_columns?: readonly string[];
}

export interface MatrixCell {
  /** Higher is better. */
  readonly value: number | null;
  /** A word beside the value. */
  readonly mark?: string;
  readonly details?: readonly MatrixDetail[];
}

export interface MatrixDetail extends Titled {
  readonly rows?: readonly { readonly cells: readonly Cell[]; readonly tone?: Tone }[];
  /** Shown as code, under the table. */
  readonly text?: string;
}

export interface Code extends Titled {
  readonly kind: "code";
  readonly text: string;
  /** With it, lines are numbered. */
  readonly start_line?: number;
  readonly marked_line?: number;
}

export interface Text extends Titled {
  readonly kind: "text";
  readonly text: string;
}

export interface Findings extends Titled {
  readonly kind: "findings";
  readonly findings: readonly Finding[];
  /** The folder that the findings' paths start from, as a path from the repository's root. */
  readonly source_folder?: string;
  /** Why there may be more findings than these. Empty when all was analysed, and absent when that is not known. */
  readonly gaps?: readonly Gap[];
  /** The findings of these rules link to them. */
  readonly rules?: readonly RuleHelp[];
}

export interface RuleHelp {
  readonly id: string;
  /** One sentence. */
  readonly summary: string;
  readonly description: string;
  readonly fix: string;
  /** Two examples, as code. */
  readonly faulty: string;
  readonly right: string;
  /** Where the docs have it, and that page's address if it is known. */
  readonly page: string;
  readonly url?: string;
}

export interface Gap {
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
}

export const REPORT_VERSION = 2;

/** The oldest version that can hold it, so that older readers open what they can. Version 2 adds the matrix. */
export function versionOf({ sections }: Report): number {
  return sections.some(({ kind }) => kind === "matrix") ? REPORT_VERSION : 1;
}
