import { CLOSE_SENTENCES } from "../generated/constants.js";
import { type Texts, translate } from "./texts.js";

const SENTENCES = { ...CLOSE_SENTENCES, fault: "The game stopped because of a fault." };

/** `fault` is a bug in the kit. Each has the text key `close.REASON`. */
export type CloseReason = keyof typeof SENTENCES;

/** Why a connection ended, or was never made. */
export interface Close {
  reason: CloseReason;
  /** For the player, translated. */
  sentence: string;
  /** For a developer, or what an admin gave as the reason. It may be empty. */
  detail: string;
}

export function closeOf(reason: CloseReason, detail: string, texts?: Texts): Close {
  return { reason, sentence: translate(texts, { key: `close.${reason}`, text: SENTENCES[reason] }), detail };
}

/** What `join`, `fetchInfo` and `load` reject with. */
export class JoinError extends Error implements Close {
  override readonly name = "JoinError";
  readonly sentence: string;

  constructor(
    readonly reason: CloseReason,
    readonly detail: string,
    texts?: Texts,
  ) {
    const { sentence } = closeOf(reason, detail, texts);
    super(detail ? `${sentence} (${detail})` : sentence);
    this.sentence = sentence;
  }
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // Node's fetch says only "fetch failed", and keeps the rest here.
  return error.cause instanceof Error ? `${error.message}: ${error.cause.message}` : error.message;
}
