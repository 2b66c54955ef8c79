// Names in C++ are qualified, and are written with as much of that as the place needs.

/** A `::` in the arguments of a macro, as in `NAN_METHOD(Db::Open)`, qualifies nothing. */
function baseStart(name: string): number {
  const hasArguments = name.endsWith(")") && !name.endsWith("()");
  return name.lastIndexOf(":", hasArguments ? name.indexOf("(") : name.length) + 1;
}

/** `close` of `net::Socket::close`. */
export function baseName(name: string): string {
  return name.slice(baseStart(name));
}

/** `net::Socket::` of `net::Socket::close`. */
export function qualifierOf(name: string): string {
  return name.slice(0, baseStart(name));
}

/** `Socket::close` of `net::Socket::close`. */
export function shortName(name: string): string {
  return qualifierOf(name).split("::").slice(-2).join("::") + baseName(name);
}

/** `close` and `Socket::close` both name `net::Socket::close`. */
export function isNamed(full: string, name: string): boolean {
  return full === name || full.endsWith(`::${name}`);
}

export function isInStd(name: string): boolean {
  return name.startsWith("std::");
}
