/** Ends the reading of one body or declaration. The message completes "… was not followed: ". */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly line: number,
    /** What the user can do. */
    readonly remedy = "Write it more plainly, or leave the file out with --exclude",
  ) {
    super(message);
  }
}
