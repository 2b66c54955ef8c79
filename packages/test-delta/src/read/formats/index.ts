import type { Format } from "../format.js";
import { ctrf } from "./ctrf.js";
import { jest } from "./jest.js";
import { junit } from "./junit.js";
import { pytest } from "./pytest.js";

/** The first that detects a report reads it. */
export const READERS: readonly Format[] = [junit, jest, ctrf, pytest];
