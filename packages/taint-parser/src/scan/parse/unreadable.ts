/** Ends the reading of one body or declaration. The message completes "… was not followed: ". */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}
