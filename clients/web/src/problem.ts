/** Something that went wrong, in words for the player. */
export class Problem extends Error {
  /** Trying again may well work. */
  readonly transient: boolean;
  readonly needsReload: boolean;

  constructor(
    readonly title: string,
    message: string,
    { transient = false, needsReload = false } = {},
  ) {
    super(message);
    this.transient = transient;
    this.needsReload = needsReload;
  }
}

/** Any other error is a fault of the client's own: a panic in the core, for instance. */
export function explain(error: unknown): Problem {
  if (error instanceof Problem) return error;
  console.error(error);
  return new Problem("The game stopped because of a fault", messageOf(error));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
