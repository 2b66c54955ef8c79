packages:
  - packages/*
  - tooling/*
  - examples
onlyBuiltDependencies:
  - esbuild
