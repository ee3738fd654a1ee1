import type { Reason, Text } from "../generated/views.js";

/** A translation: sentences by their keys, or a function that gives them. What it lacks stays as it is. */
export type Texts = Readonly<Record<string, string>> | ((key: string, text: string) => string | undefined);

export function translate(texts: Texts | undefined, { key, text }: Text): string {
  if (typeof texts === "function") return texts(key, text) ?? text;
  return (texts && Object.hasOwn(texts, key) ? texts[key] : undefined) ?? text;
}

export function translateReasons(texts: Texts | undefined, reasons: readonly Reason[]): Reason[] {
  return reasons.map((it) => ({ ...it, sentence: translate(texts, { key: it.key, text: it.sentence }) }));
}
