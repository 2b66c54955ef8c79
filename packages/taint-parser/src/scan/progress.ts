/** How far a scan is. Each stage goes through the functions once. */
export interface TraceProgress {
  readonly stage: "parsing" | "following text" | "following numbers" | "checking bounds";
  readonly done: number;
  readonly total: number;
}

/** Says of one stage how many of its functions are done. */
export type OnProgress = (done: number, total: number) => void;
