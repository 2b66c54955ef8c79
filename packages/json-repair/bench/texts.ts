// The inputs of the benchmarks: a list of records such as a model would write, at any size, with any fault.
const REASONS: readonly string[] = [
  "The length comes from the caller and is never compared with the size of the buffer.",
  'The "key" is copied to shared memory.\nNothing encrypts it first.',
  "checked above",
  "入力の長さを確認していません。",
];

export function validText(size: number): string {
  const items: object[] = [];
  for (let length = 0; length < size; ) {
    const id = items.length;
    const item = {
      id,
      file: `src/module_${id % 97}.c`,
      score: (id % 1000) / 8,
      fixed: id % 3 === 0,
      owner: id % 5 === 0 ? null : { name: `user${id % 53}`, level: id % 4 },
      tags: ["input", "memory", "review"].slice(id % 3),
      why: REASONS[id % REASONS.length],
    };
    length += JSON.stringify({ items: [item] }, null, 2).length - 18;
    items.push(item);
  }
  return JSON.stringify({ items }, null, 2);
}

export const FAULTS: Readonly<Record<string, (valid: string) => string>> = {
  "trailing commas": (valid) => valid.replace(/\n( *[\]}])/g, ",\n$1"),
  "missing commas": (valid) => valid.replaceAll(",\n", "\n"),
  "bare keys": (valid) => valid.replace(/^( *)"(\w+)":/gm, "$1$2:"),
  Python: (valid) =>
    valid
      .replace(/(?<!\\)"/g, "'")
      .replaceAll("true", "True")
      .replaceAll("false", "False")
      .replaceAll("null", "None"),
  "inner quotes": (valid) => valid.replaceAll('\\"', '"'),
  "cut off": (valid) => valid.slice(0, valid.lastIndexOf('"')),
};
