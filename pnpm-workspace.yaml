packages:
  - packages/*
  - tooling/*
  - examples
  - compatibility
# Only its .wasm file is used.
ignoredBuiltDependencies:
  - tree-sitter-c
onlyBuiltDependencies:
  - esbuild
# Every package can import the tooling. The root cannot depend on it: npm reads that file too, for a git install.
publicHoistPattern:
  - "@tooling/*"
