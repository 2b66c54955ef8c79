import { expect, test } from "vitest";
import { limitsOf } from "../options.js";
import { readCandidate } from "./candidate.js";
import { findProseRule, PROSE_RULES } from "./not-json.js";
import { findRankRule, RANK_RULES } from "./rank.js";
import { sightingOf } from "./sighting.js";

function firstSighting(reply) {
  const start = reply.search(/[[{]/);
  const [opening, language] = /^```(\w*)/.exec(reply) ?? [];
  const fence = opening && { language, bodyStart: opening.length };
  return sightingOf(readCandidate(reply, start, { limits: limitsOf({}) }), reply, fence, start === 0);
}

test.each(PROSE_RULES)("the example of the prose rule $name is its own", ({ name, example }) => {
  expect(findProseRule(firstSighting(example))?.name).toBe(name);
});

test.each(RANK_RULES)("the example of the rank rule $name is its own", ({ name, example }) => {
  expect(findRankRule(firstSighting(example)).name).toBe(name);
});
