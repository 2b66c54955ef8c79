/** With forward slashes, and from `root` where it is under it. */
export function relativeTo(root: string, path: string): string {
  const plain = (path.includes("\\") ? path.replaceAll("\\", "/") : path).replace("file://", "");
  return root && plain.startsWith(root) && plain[root.length] === "/" ? plain.slice(root.length + 1) : plain;
}

/** As `relativeTo`, for a path that a runner printed: it may be a URL, or start with `./`. */
export function printedPath(root: string, path: string): string {
  const plain = path.startsWith("file://") ? pathOfUrl(path) : path;
  const relative = relativeTo(root, plain);
  return relative.startsWith("./") ? relative.slice(2) : relative;
}

/** Node's `fileURLToPath` reads only its own platform's URLs, and is not in a browser. */
function pathOfUrl(url: string): string {
  const path = url.replace(/^file:\/\/(?:\/(?=[a-z]:))?|\?.*/gi, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Whether two paths name one file, when one of them may start further down. */
export function isSameFile(a: string, b: string): boolean {
  const [long, short] = a.length < b.length ? [b, a] : [a, b];
  return long.endsWith(short) && (long.length === short.length || long[long.length - short.length - 1] === "/");
}
