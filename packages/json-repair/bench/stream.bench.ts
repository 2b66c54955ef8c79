// Following a reply in chunks of 20 characters, with the value read after each, beside partial-json.
import { createJsonStream } from "@kit/json-repair";
import { measure, ms, printTable, times } from "@tooling/bench";
import { parse } from "partial-json";
import { validText } from "./texts.js";

function follow(text: string): unknown {
  const stream = createJsonStream();
  for (let at = 0; at < text.length; at += 20) {
    stream.push(text.slice(at, at + 20));
    stream.value();
  }
  return stream.end();
}

function followWithPeer(text: string): void {
  for (let at = 20; at < text.length + 20; at += 20) parse(text.slice(0, at));
}

const shapes: Record<string, (size: number) => string> = {
  records: validText,
  "one long string": (size) => JSON.stringify({ story: 'He said "go".\nSo we went. '.repeat(size / 29) }),
};
printTable(
  "Streaming",
  Object.entries(shapes).map(([Text, make]) => {
    const [small, large] = [make(1e5), make(1e6)];
    const took = measure(
      { small: () => follow(small), large: () => follow(large), peer: () => followWithPeer(small) },
      5,
    );
    return {
      Text,
      "Kit, 100 KB": ms(took.small),
      "partial-json ÷ Kit": times(took.peer / took.small),
      "1 MB ÷ 100 KB": times(took.large / took.small),
    };
  }),
);
