import type { Format } from "../format.js";
import { cargo } from "./cargo.js";
import { ctrf } from "./ctrf.js";
import { go } from "./go.js";
import { jest } from "./jest.js";
import { junit } from "./junit.js";
import { mocha } from "./mocha.js";
import { nunit } from "./nunit.js";
import { pytest } from "./pytest.js";
import { rspec } from "./rspec.js";
import { tap } from "./tap.js";
import { trx } from "./trx.js";

/** The first that detects a report reads it. */
export const READERS: readonly Format[] = [trx, nunit, junit, jest, ctrf, mocha, rspec, pytest, go, cargo, tap];
