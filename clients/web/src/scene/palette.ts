import { Color } from "three";
import type { SceneTone } from "@gavel/client";

export type Point = [number, number, number];

export const TONES: Record<SceneTone, Color> = {
  harm: new Color(0xff7a2e),
  hinder: new Color(0x9d7bff),
  heal: new Color(0x55f08f),
  mana: new Color(0x4fa8ff),
  haste: new Color(0xd6f556),
  guard: new Color(0x7fe9f5),
  power: new Color(0xff6fd0),
  ammo: new Color(0xffc247),
  kit: new Color(0xf2dcae),
};

export const WHITE = new Color(0xffffff);
export const SPARK = new Color(0xffe2a0);
export const ARC = new Color(0x8fd4ff);
export const ALARM = new Color(0xff3524);
export const SMOKE = new Color(0x6d6a70);
export const DUST = new Color(0xd8c8a8);
export const INK = new Color(0x10141c);

export const STEEL = 0xc3ccd9;
export const IRON = 0x59647a;
export const BLACK = 0x272c38;
export const WOOD = 0x96603a;
export const LEATHER = 0x5e4130;
export const BRASS = 0xf0b44c;
export const IVORY = 0xf1ead8;

/** From 0 up to 1, and always the same for one name: what a cue has in place of an asset. */
export function hashOf(name: string): number {
  let hash = 2166136261;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 16777619);
  return (hash >>> 0) / 2 ** 32;
}

/** From `-reach` to `reach`. */
export function scatter(reach: number): number {
  return (Math.random() * 2 - 1) * reach;
}
