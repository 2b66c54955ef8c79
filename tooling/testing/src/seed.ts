import fc from "fast-check";

// Property tests are the same on every run. KIT_SEED and KIT_RUNS search further.
fc.configureGlobal({ seed: Number(process.env.KIT_SEED ?? 1), numRuns: Number(process.env.KIT_RUNS ?? 100) });
