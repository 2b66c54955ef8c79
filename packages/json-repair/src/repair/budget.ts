// What keeps reading linear, whatever the text and whatever mistake a rule may hold. Each turn of the parser consumes
// input. All else costs steps: a look ahead, a count of brackets, and reading the same text again from another start.
// A text has steps in proportion to its length. When they run out, it is refused.

/** A look at one character ahead is one step. */
const STEPS_TO_READ = 32;
/** The steps of a text would pay for reading it this many times, and so many characters more. */
const PASSES = 8;
const FREE_CHARACTERS = 100_000;

export const OUT_OF_STEPS = "Its brackets and quotes are too tangled to read. Give valid JSON.";

/** Leaves a look ahead, from any depth. The parser catches it. */
export class OutOfSteps extends Error {}

export class Budget {
  isSpent = false;
  private steps: number;

  constructor(textLength: number) {
    this.steps = STEPS_TO_READ * (PASSES * textLength + FREE_CHARACTERS);
  }

  payForLook(): void {
    if (--this.steps >= 0) return;
    this.runOut();
    throw new OutOfSteps();
  }

  payForReading(characters: number): void {
    this.steps -= STEPS_TO_READ * characters;
    if (this.steps < 0) this.runOut();
  }

  runOut(): void {
    this.steps = 0;
    this.isSpent = true;
  }
}
