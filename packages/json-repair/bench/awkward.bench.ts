// Text that invites a second look at every character. Ten times the text should take about ten times as long.
import { createJsonStream, extractJson } from "@kit/json-repair";
import { measure, ms, printTable, times } from "@tooling/bench";

function follow(text: string): void {
  const stream = createJsonStream();
  for (let at = 0; at < text.length; at += 20) {
    stream.push(text.slice(at, at + 20));
    stream.value();
  }
}

printTable(
  "Awkward text",
  ["{", '"', "`", "[1] ", "<think>", '{"a":', '["a" ', "{a ", '{"a":x"y} '].map((unit) => {
    const [small, large] = [1e5, 1e6].map((size) => unit.repeat(size / unit.length)) as [string, string];
    const took = measure(
      {
        small: () => extractJson(small),
        large: () => extractJson(large),
        smallStream: () => follow(small),
        largeStream: () => follow(large),
      },
      3,
    );
    return {
      Repeated: `\`\` ${unit} \`\``,
      "extractJson, 1 MB": ms(took.large),
      "÷ 100 KB": times(took.large / took.small),
      "Stream, 1 MB": ms(took.largeStream),
      "Stream ÷ 100 KB": times(took.largeStream / took.smallStream),
    };
  }),
);
