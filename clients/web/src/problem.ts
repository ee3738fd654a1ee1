import type { Close, CloseReason } from "@gavel/client";

/** These come of the page's own code, or of its age. */
const NEED_RELOAD: CloseReason[] = ["version_mismatch", "setup", "fault"];

/** Something that went wrong, in words for the player. */
export class Problem extends Error {
  constructor(
    readonly title: string,
    message: string,
    readonly needsReload = false,
  ) {
    super(message);
  }
}

export function problemOf(title: string, { reason, sentence, detail }: Close): Problem {
  const heading = reason === "version_mismatch" ? "This page and the server are of different versions" : title;
  return new Problem(heading, detail ? `${sentence} (${detail})` : sentence, NEED_RELOAD.includes(reason));
}

/** Any other error is a fault of the page's own. */
export function explain(error: unknown): Problem {
  if (error instanceof Problem) return error;
  console.error(error);
  return new Problem("The game stopped because of a fault", messageOf(error), true);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
