export const OPTEE_RULES: object = {
  untrusted:
    "Everything in param_types and params comes from the normal world. Memory behind a memref is shared with it, and can change between two reads.",
  rules: [
    {
      id: "unencrypted_output",
      report:
        "A key, password or other secret of the trusted application is written to a memref or a value parameter without having been encrypted.",
      ignore: "Public data, ciphertext, digests, signatures, sizes and status codes.",
    },
    {
      id: "weak_input_validation",
      report:
        "An untrusted size, index, offset or pointer is used in a copy, an array access, an allocation or a loop bound with no sufficient check on this path. Mind integer overflow, and parameters whose type was never checked.",
      ignore: "Values that this path compares with the true size of the buffer before their use.",
    },
    {
      id: "shared_memory_overwrite",
      report:
        "Shared memory is checked, compared or processed in place, so the normal world can change it between the check and the use.",
      ignore: "Data that was copied to private memory first, and is used only from there.",
    },
  ],
};

export const C_RULES: object = {
  untrusted:
    "The arguments of the entry point, and whatever is read from files, sockets, the environment or the command line.",
  rules: [
    {
      id: "buffer_overflow",
      report: "An untrusted length, index or string can take a read or write outside its buffer.",
      ignore: "Accesses that this path bounds by the true size of the buffer.",
    },
    {
      id: "integer_overflow",
      report:
        "Arithmetic on an untrusted value can wrap, change sign or be cut, and the result sizes or indexes memory.",
      ignore: "Values whose range is checked first.",
    },
    {
      id: "format_string",
      report: "Untrusted text is the format of a printf-like call.",
      ignore: "Untrusted text that is only an argument of a constant format.",
    },
    {
      id: "injection",
      report: "Untrusted text becomes part of a shell command, a query or a path without being escaped or checked.",
      ignore: "Bound parameters, and values from a fixed list.",
    },
    {
      id: "use_after_free",
      report: "Untrusted input can cause memory to be used after it was freed, or to be freed twice.",
      ignore: "Pointers that are reassigned before the next use.",
    },
  ],
};
