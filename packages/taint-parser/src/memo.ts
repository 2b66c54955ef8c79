/** Makes a value on first use, and keeps it. */
export function memo<Key, Value>(
  known: NoInfer<{ get(key: Key): Value | undefined; set(key: Key, value: Value): unknown }>,
  key: Key,
  make: () => Value,
): Value {
  const found = known.get(key);
  if (found !== undefined) return found;
  const value = make();
  known.set(key, value);
  return value;
}
