/** With forward slashes, and from `root` where it is under it. */
export function relativeTo(root: string, path: string): string {
  const plain = (path.includes("\\") ? path.replaceAll("\\", "/") : path).replace("file://", "");
  return root && plain.startsWith(root) && plain[root.length] === "/" ? plain.slice(root.length + 1) : plain;
}
