import { type Camera, Matrix4, Vector3 } from "three";
import type { Hands, SceneDescription } from "@gavel/client";
import { Batch } from "./batch";
import { drawString } from "./bow";
import { clothOf, type Figure } from "./figure";
import { place } from "./model";
import { looseModel } from "./models/goods";
import { outfitOf } from "./models/outfits";
import type { WeaponModel } from "./models/weapons";
import { type Point, SPARK, WHITE } from "./palette";
import { ease } from "./pose";

type Grip = [x: number, y: number, z: number, pitch: number, yaw: number, roll: number];

const STOWED: Grip = [0.25, -0.7, -0.4, -0.7, 0, 0];
const HIDDEN_HAND: Point = [-0.35, -0.7, -0.4];
const FREE_HAND: Partial<Record<Hands, Point>> = {
  casting: [-0.26, -0.12, -0.6],
  reaching: [-0.14, -0.2, -0.65],
  carrying: [-0.26, -0.36, -0.62],
};

const held = new Matrix4();
const local = new Matrix4();
const hand = new Vector3();
const cuff = new Vector3();
const elbow = new Vector3();

function gripOf(hands: Hands, weapon: WeaponModel | undefined): Grip {
  if (hands === "carrying") return [0.26, -0.36, -0.62, 0, 0, 0];
  if (!weapon) return STOWED;
  if (hands === "throwing") return [0.36, -0.1, -0.55, 0.3, 0, 0];
  if (hands === "blocking") return [0.3, -0.24, -0.55, 0.25, 1.45, 0];
  if (hands === "reloading") return [0.22, -0.36, -0.62, 0.45, 0.55, -0.4];
  if (weapon.use === "swing") return [0.44, -0.44, -0.68, 0.42, -0.02, 0.9];
  if (weapon.use === "draw") return [0.26, -0.25, -0.92, 0.1, 0.12, -0.35];
  if (hands === "aiming") return [0, -0.2, -0.46, 0, 0, 0];
  return [0.27, -0.33, -0.6, 0.04, 0.05, 0];
}

/** The first-person arms, and what they hold. They are drawn last, so never sink into a wall. */
export class OwnHands {
  readonly batch = new Batch(96);
  private readonly grip: Grip = [...STOWED];
  private readonly free: Point = [...HIDDEN_HAND];
  private shown: number | null = null;

  draw(figure: Figure, camera: Camera, game: SceneDescription, dt: number): void {
    this.batch.wearing(figure.body.guises.includes("ghost") ? "ghost" : null, () => this.drawHeld(figure, camera, game, dt));
  }

  private drawHeld(figure: Figure, camera: Camera, game: SceneDescription, dt: number): void {
    const { batch, grip } = this;
    const { body, tint, swing, recoil } = figure;
    const weapon = figure.weapon(game);
    if (body.weapon !== this.shown) ease(grip, STOWED, 1);
    this.shown = body.weapon;
    const share = 1 - Math.exp(-dt * 15);
    ease(grip, body.stance === "climbing" ? STOWED : gripOf(body.hands, weapon), share);
    ease(this.free, FREE_HAND[body.hands] ?? HIDDEN_HAND, share);

    const phase = figure.walked * 2 * Math.PI;
    const sway = figure.pace * (body.hands === "aiming" ? 0.002 : 0.011);
    const blow = Math.min(swing, 0);
    const at: Point = [
      grip[0] + Math.sin(phase) * sway + swing * 0.12 + blow * 0.25,
      grip[1] + Math.cos(phase * 2) * sway * 0.7 + Math.abs(swing) * 0.12,
      grip[2] + recoil * 0.05 + blow * 0.1,
    ];
    const turn: Point = [grip[3] + recoil * 0.09 + blow * 0.6, grip[4] - swing * 0.6, grip[5] - blow];
    held.multiplyMatrices(camera.matrixWorld, place(local, at, 1, turn));
    if (weapon) batch.model(weapon.parts, held, tint);
    if (weapon?.use === "draw") drawString(batch, held, figure.drawn, tint);
    figure.muzzle.fromArray(weapon?.tip ?? [0, 0, 0]).applyMatrix4(held);
    if (weapon?.use === "fire" && figure.sinceAttack < 0.05) {
      batch.halo(figure.muzzle.toArray(), 0.55, SPARK, 1);
      batch.shape("gem", figure.muzzle.toArray(), [0.2, 0.06, 0.2], WHITE, 1, [Math.random() * 3, Math.random() * 3, 0]);
    }

    hand.set(0, -0.025, 0.015).applyMatrix4(held);
    this.drawArm(figure, camera, [0.5, -0.68, -0.25]);
    const support = figure.supportOn(weapon);
    if (support && !FREE_HAND[body.hands]) {
      const reload = game.weapons[body.weapon ?? 0]?.reload ?? 1;
      const dip = body.hands === "reloading" ? Math.sin(Math.min(figure.sinceReload / reload, 1) * Math.PI) : 0;
      hand.fromArray(support).addScaledVector(cuff.set(0, -0.25, 0.15), dip).applyMatrix4(held);
    } else hand.fromArray(this.free).applyMatrix4(camera.matrixWorld);
    this.drawArm(figure, camera, [-0.08, -0.8, -0.5]);
    // Well to the side, or a line along the aim would be hidden by the weapon.
    figure.offHand.set(-0.4, -0.38, -0.45).applyMatrix4(camera.matrixWorld);
    if (body.hands === "casting") batch.halo(hand.toArray(), 0.5, SPARK, 1);

    const load = body.carrying === null ? undefined : game.loose[body.carrying];
    if (!load) return;
    place(local, [0, -0.2 - load.size * 0.9, -0.55 - load.size / 2], load.size);
    batch.model(looseModel(load), held.multiplyMatrices(camera.matrixWorld, local));
  }

  private drawArm({ look, tint }: Figure, camera: Camera, from: Point): void {
    const { sleeve, glove } = outfitOf(look);
    elbow.fromArray(from).applyMatrix4(camera.matrixWorld);
    cuff.subVectors(elbow, hand).setLength(0.09).add(hand);
    this.batch.span("bell", elbow, cuff, 0.14, clothOf(sleeve, tint), 0);
    this.batch.span("drum", cuff, hand, 0.075, clothOf(glove, tint), 0);
    this.batch.shape("ball", hand.toArray(), 0.095, clothOf(glove, tint), 0);
  }
}
