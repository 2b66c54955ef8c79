// Python, JavaScript, TypeScript, Go, Rust and Java, through the optional peers web-tree-sitter and @vscode/tree-sitter-wasm.
export type { Grammar } from "../language-of.js";
export { type LoadedLanguage, loadLanguage } from "./load-language.js";
