// Which nodes of each grammar are functions, scopes and calls.
import type { Grammar } from "../language-of.js";

export interface Rules {
  /** They count when they have a body. */
  readonly functions: readonly string[];
  /** Functions that are values. They take the name of what they are assigned to, and are left out otherwise. */
  readonly values: readonly string[];
  /** Their names qualify the functions inside them. */
  readonly scopes: readonly string[];
  /** The field of each kind of call that holds the callee. */
  readonly calls: Readonly<Record<string, string>>;
  readonly separator: string;
}

const script: Rules = {
  functions: ["function_declaration", "generator_function_declaration", "method_definition"],
  values: ["arrow_function", "function_expression", "generator_function"],
  scopes: ["class_declaration", "abstract_class_declaration", "class", "internal_module"],
  calls: { call_expression: "function", new_expression: "constructor" },
  separator: ".",
};

export const RULES: Readonly<Record<Grammar, Rules>> = {
  python: {
    functions: ["function_definition"],
    values: ["lambda"],
    scopes: ["class_definition"],
    calls: { call: "function" },
    separator: ".",
  },
  javascript: script,
  typescript: script,
  tsx: script,
  go: {
    functions: ["function_declaration", "method_declaration"],
    values: ["func_literal"],
    scopes: [],
    calls: { call_expression: "function" },
    separator: ".",
  },
  rust: {
    functions: ["function_item"],
    values: ["closure_expression"],
    scopes: ["impl_item", "trait_item", "mod_item"],
    calls: { call_expression: "function", macro_invocation: "macro" },
    separator: "::",
  },
  java: {
    functions: ["method_declaration", "constructor_declaration", "compact_constructor_declaration"],
    values: ["lambda_expression"],
    scopes: ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"],
    calls: { method_invocation: "name", object_creation_expression: "type" },
    separator: ".",
  },
};

/** The field that names the target, for each node that assigns a value. */
export const ASSIGNMENTS: Readonly<Record<string, string>> = {
  assignment: "left",
  assignment_expression: "left",
  assignment_statement: "left",
  short_var_declaration: "left",
  variable_declarator: "name",
  var_spec: "name",
  let_declaration: "pattern",
  pair: "key",
  field_definition: "property",
  public_field_definition: "name",
};

/** Nodes around a function that belong to its declaration. */
export const WRAPPER =
  /^(?:decorated_definition|export_statement|(?:lexical|variable|var|field|local_variable)_declaration)$/;
/** Nodes before a function that belong to it. */
export const PREFIX = /^(?:decorator|attribute_item)$/;
