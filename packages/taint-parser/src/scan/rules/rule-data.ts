// Rules are plain data, so that a user's own can come from a JSON file. Arguments count from 0.
import * as z from "zod";

const name = z.string().min(1);
/** One name or several. A `*` at the end stands for any rest. */
const calls = z.union([name, z.array(name).readonly()]);
const argument = z.number().int().min(0);
const slot = z.union([argument, z.literal("return")]);

/** `own-user`: the person who runs the program gives it. `unnamed`: it may be no secret. See the levels in docs/scan.md. */
const doubt = z.enum(["own-user", "unnamed"]).optional();

const callSource = z.strictObject({
  call: calls,
  /** What this argument or the result points to is filled with the data. */
  into: slot,
  /** `number`, `byte` (or EOF), `size` (of a file): the result itself is the data. `count`: it is the number of bytes that `into` was given. */
  gives: z.enum(["number", "byte", "size", "count"]).optional(),
  kind: z.enum(["untrusted", "secret"]).optional(),
  doubt,
  /** It gives nothing when one of these constants is among its arguments. */
  unless: calls.optional(),
  /** The argument that says how many bytes it writes at most. */
  size: argument.optional(),
  /** Another that `size` is multiplied by. The count is then of that many items. */
  times: argument.optional(),
  /** The argument that points to where it puts the count. */
  countInto: argument.optional(),
});

const parameterSource = z.strictObject({
  /** With `parameter`: that parameter of these functions. */
  function: calls.optional(),
  parameter: argument.optional(),
  /** Or every parameter of this type, in the functions that nothing calls. */
  type: name.optional(),
  /** A path of fields within it, as in `memref.size`. */
  field: name.optional(),
  /**
   * `number`: it is the data. `size`: it is too, and is the length of the buffer beside it. `data`: it points to the
   * data. `shared`: the other side can change that at any time. `strings`: it points to pointers to data.
   */
  holds: z.enum(["number", "size", "data", "shared", "strings"]),
  doubt,
  /** The other side sees what is written there. */
  visible: z.boolean().optional(),
});

/** A global that points to untrusted data. */
const variableSource = z.strictObject({ variable: name, holds: z.enum(["data", "strings"]).optional() });

const sink = z.strictObject({
  call: calls,
  argument,
  /**
   * `text`, the default: untrusted text there is a finding. `format`: so is text that was only searched.
   * `size`: so is a number with no bound that fits `buffers`.
   * `allocation`: so is a number with no bound. `output`: so is a secret. `compared`: so is shared memory.
   */
  use: z.enum(["text", "format", "size", "allocation", "output", "compared"]).optional(),
  buffers: z.array(argument).readonly().optional(),
  /** For a size or an allocation: another argument that it is multiplied by. */
  times: argument.optional(),
  /** For a size: the argument points to it. */
  byPointer: z.boolean().optional(),
  /** The text is the name of a file. */
  isPath: z.boolean().optional(),
  /** Default: what `reports` gives for that use. */
  rule: name.optional(),
});

const sanitizer = z.strictObject({
  call: calls,
  /** Default `return`. */
  into: slot.optional(),
  /** With `secret`, it is a cipher, a digest or a signature. With `nothing`, it decrypts. Default `untrusted`. */
  removes: z.enum(["untrusted", "secret", "nothing"]).optional(),
  /** For a cipher: the argument whose data, if untrusted, makes the output untrusted too. */
  from: argument.optional(),
});

const propagator = z.strictObject({
  call: calls,
  /** See `PROPAGATORS` for what each does. */
  how: z.enum([
    ...["copy", "fill", "copy-text", "append", "format", "scan", "read-line", "duplicate", "allocate"],
    ...[
      "length",
      "count",
      "number",
      "same",
      "round",
      "find",
      "split",
      "equals",
      "compare",
      "receive-message",
      "excludes",
      "classify",
      "min",
      "max",
      "add",
      "subtract",
      "multiply",
    ],
  ] as const),
  from: argument.optional(),
  to: slot.optional(),
  size: argument.optional(),
  times: argument.optional(),
  format: argument.optional(),
  /** As in `strncpy` and `strncat`: `size` counts characters of the source, and leaves no room for the zero. */
  pads: z.boolean().optional(),
  /** For `fill`: the argument that is the byte. */
  value: argument.optional(),
  /** What `fill`, `same` or `round` gives, where that is known. Rounding is up by default. */
  computes: z.enum(["zero", "absolute", "upper-case", "lower-case", "down", "quotient"]).optional(),
  /** For `classify`: the first and the last character of each run that it accepts. `vets`: none is dangerous, as is assumed without `accepts`. */
  accepts: z
    .string()
    .regex(/^(?:..)+$/s)
    .optional(),
  vets: z.boolean().optional(),
});

const USES = ["size", "index", "allocation", "arithmetic", "output", "shared"] as const;
const names = z.array(name).readonly();

export const ruleDataShape = z.strictObject({
  extends: z.enum(["optee", "c"]).optional(),
  sources: z
    .array(
      z.union([
        callSource,
        variableSource,
        parameterSource.refine(
          (source) => source.type !== undefined || (source.function !== undefined && source.parameter !== undefined),
          "Give a type, or a function and a parameter",
        ),
      ]),
    )
    .readonly()
    .optional(),
  sinks: z.array(sink).readonly().optional(),
  sanitizers: z.array(sanitizer).readonly().optional(),
  /** How library functions move data. */
  propagators: z.array(propagator).readonly().optional(),
  /** Other names of those two. */
  cleaners: z.array(sanitizer).readonly().optional(),
  passes: z.array(propagator).readonly().optional(),
  /** Functions that the outside calls, even when the program calls them too. */
  entries: names.optional(),
  /** Functions that never return, that return only when their argument is true, and that do nothing to data. */
  exits: names.optional(),
  asserts: names.optional(),
  harmless: names.optional(),
  /** Functions that give untrusted data in a way that rules cannot say. A call of one is named. */
  unfollowed: names.optional(),
  /** Rules, and functions, for which nothing is reported. */
  disable: z
    .strictObject({
      rules: names.optional(),
      sinks: z
        .array(z.string().regex(/^\w+\*?$/, "Give the name of a function"))
        .readonly()
        .optional(),
    })
    .optional(),
  /** The rule under which each use is reported. A use with none is not reported. */
  reports: z.partialRecord(z.enum(USES), name).optional(),
  /** Constants from headers that are not in the folder. A `*` in a name of `failures` stands for any text. */
  constants: z.record(name, z.number()).optional(),
  failures: names.optional(),
  /** Words in the names of a secret, what is only about one, a number that tells none, a plain literal, a cipher and an allocator. */
  words: z.partialRecord(z.enum(["secret", "about", "measure", "public", "cipher", "allocator"]), names).optional(),
});

export type TraceRules = z.infer<typeof ruleDataShape>;
export type CallSource = z.infer<typeof callSource>;
export type ParameterSource = z.infer<typeof parameterSource>;
export type SinkRule = z.infer<typeof sink>;
export type Sanitizer = z.infer<typeof sanitizer>;
export type Propagator = z.infer<typeof propagator>;

export function list(words: string): string[] {
  return words.trim().split(/\s+/);
}
