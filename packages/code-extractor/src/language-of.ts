export const GRAMMARS = ["python", "javascript", "typescript", "tsx", "go", "rust", "java"] as const;
export type Grammar = (typeof GRAMMARS)[number];

const EXTENSIONS: readonly (readonly [RegExp, "c" | "cpp" | Grammar])[] = [
  // A header may be either, and the C++ scanner reads C headers too.
  [/\.(?:cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|ipp|tcc|inl|ino|tpp|cu|cuh)$/i, "cpp"],
  [/\.pyi?$/i, "python"],
  [/\.(?:[cm]?js|jsx)$/i, "javascript"],
  [/\.[cm]?ts$/i, "typescript"],
  [/\.tsx$/i, "tsx"],
  [/\.go$/i, "go"],
  [/\.rs$/i, "rust"],
  [/\.java$/i, "java"],
];

/** By extension. An unknown one is C. */
export function languageOf(file: string): "c" | "cpp" | Grammar {
  return EXTENSIONS.find(([pattern]) => pattern.test(file))?.[1] ?? "c";
}
