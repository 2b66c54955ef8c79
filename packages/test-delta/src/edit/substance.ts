// How likely a change is to alter what the code does, by its tokens alone and whichever test fails.
import { countsOf } from "../counts.js";
import { isTestFile } from "../group/frames.js";
import type { Change } from "./change.js";
import type { Described } from "./describe-change.js";

/** Brackets, commas and the kind of quote are left out, since a formatter moves them. */
const TOKEN = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|[\w$]+|[^\s\w(){}[\];,:.]+/g;

/** Powers of counts. A long new block is run by many tests in passing, and a sweep repeats one replacement everywhere. */
const POWER = { tokensAdded: -0.7, tokensRemoved: 0.3, changesAlike: -1.6 } as const;
/** What is left for a change that takes nothing away, as a type hint does, and for one in a test's file. */
const SHARE = { onlyAdds: 0.25, inTests: 0.06 } as const;

function tokensOf(lines: readonly string[]): string[] {
  return (lines.join("\n").match(TOKEN) ?? []).map((token) => token.replace(/^'|'$/g, '"'));
}

/** Each of `others` cancels one of `tokens`. */
function without(tokens: readonly string[], others: readonly string[]): string[] {
  const counts = countsOf(others);
  return tokens.filter((token) => {
    const count = counts.get(token) ?? 0;
    counts.set(token, count - 1);
    return count <= 0;
  });
}

function differenceOf({ added, removed }: Change): { added: number; removed: number; key: string } {
  const [now, before] = [tokensOf(added), tokensOf(removed)];
  const sides = [without(now, before), without(before, now)] as const;
  const key = sides.map((tokens) => [...new Set(tokens)].sort().join(" ")).join("\n");
  return { added: sides[0].length, removed: sides[1].length, key };
}

/** By change, a factor that has meaning only beside the others. */
export function substanceOf(changes: readonly Described[]): number[] {
  const differences = changes.map(({ shown }) => ({ ...differenceOf(shown), file: shown.file }));
  const alike = countsOf(differences.map(({ key }) => key));
  return differences.map(
    ({ added, removed, key, file }) =>
      (1 + added) ** POWER.tokensAdded *
      (1 + removed) ** POWER.tokensRemoved *
      (alike.get(key) as number) ** POWER.changesAlike *
      (removed === 0 ? SHARE.onlyAdds : 1) *
      (isTestFile(file) ? SHARE.inTests : 1),
  );
}
