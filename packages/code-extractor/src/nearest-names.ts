/** The three names that share the most letter pairs with `wanted`. */
export function nearestNames(wanted: string, names: readonly string[]): string[] {
  const pairsOf = (name: string): Set<string> => {
    const padded = ` ${name.slice(-80).toLowerCase().split(/::|\./).at(-1)} `;
    return new Set(Array.from({ length: padded.length - 1 }, (_, i) => padded.slice(i, i + 2)));
  };
  const target = pairsOf(wanted);
  return [...new Set(names)]
    .map((name) => {
      const pairs = pairsOf(name);
      return { name, likeness: [...pairs].filter((pair) => target.has(pair)).length / (pairs.size + target.size) };
    })
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 3)
    .map(({ name }) => name);
}
