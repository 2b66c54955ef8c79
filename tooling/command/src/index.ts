// What the commands share. Writing files is in "@tooling/command/write", for the packages that do.

export { filesToRead, listFiles, readFiles } from "./files.js";
export { isInside, resolveInside } from "./inside.js";
export { decodeUtf8, describeFileError, type InputLine, inputName, readLines, readText, unwritable } from "./read.js";
export { type Command, EXIT_INTERRUPTED, oneOf, parseOptions, runCommand, UsageError, wholeNumber } from "./run.js";
export { distinctPaths, protectInputs, realPath } from "./same-file.js";
export { hasReaderLeft, print, printDiagnostics, progressOfLongJob, showProgress } from "./terminal.js";
