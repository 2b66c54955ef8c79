// Names in C++ are qualified, and are written with as much of that as the place needs.

/** `close` of `net::Socket::close`. */
export function baseName(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1);
}

/** `net::Socket::` of `net::Socket::close`. */
export function qualifierOf(name: string): string {
  return name.slice(0, name.lastIndexOf(":") + 1);
}

/** `Socket::close` of `net::Socket::close`. */
export function shortName(name: string): string {
  return name.split("::").slice(-2).join("::");
}

/** `close` and `Socket::close` both name `net::Socket::close`. */
export function isNamed(full: string, name: string): boolean {
  return full === name || full.endsWith(`::${name}`);
}

export function isInStd(name: string): boolean {
  return name.startsWith("std::");
}
