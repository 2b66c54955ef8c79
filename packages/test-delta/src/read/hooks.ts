/** Mocha reports a failed hook as a test with such a title, and leaves out the tests that it kept from running. */
export const MOCHA_HOOK: RegExp = /"(?:before|after) (?:all|each)" hook(?:$|:| for "| in ")/;
