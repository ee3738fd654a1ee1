import { Color, Matrix4, Vector3 } from "three";
import type { Body, ClassLook, SceneDescription, Thing } from "@gavel/client";
import type { Batch } from "./batch";
import { drawString, nockAt } from "./bow";
import { CREATURES } from "./creatures";
import { DARK_TINT, place, then, TINT } from "./model";
import { CRATE, looseModel } from "./models/goods";
import { outfitOf } from "./models/outfits";
import { type WeaponModel, WEAPONS } from "./models/weapons";
import { ALARM, INK, type Point, SPARK, TONES, WHITE } from "./palette";
import { ease, type Frame, holdOf, STANCES, swingAt } from "./pose";

const STRIDE_METRES = 3.2;

const root = new Matrix4();
const joint = new Matrix4();
const torso = new Matrix4();
const aim = new Matrix4();
const held = new Matrix4();
const step = new Matrix4();
const shoulder = new Vector3();
const elbow = new Vector3();
const hand = new Vector3();
const cloth = new Color();

/** The colour of an outfit's sleeve or glove. It is valid until the next call. */
export function clothOf(colour: number, tint: Color): Color {
  if (colour === TINT || colour === DARK_TINT) return cloth.copy(tint).multiplyScalar(colour === TINT ? 1 : 0.36);
  return cloth.set(colour);
}

export function weaponOf(index: number | null, game: SceneDescription): WeaponModel | undefined {
  const look = index === null ? undefined : game.weapons[index];
  return look && WEAPONS[look.form];
}

/** One character or breakable object, and how far its animations have got. */
export class Figure {
  readonly tint = new Color();
  /** Where its weapon's tip was last drawn. */
  readonly muzzle = new Vector3();
  /** Where it holds a rope or a chain. */
  readonly offHand = new Vector3();
  /** The weapon of its last attack, which need not be the one in hand. */
  private used: WeaponModel | undefined;
  sinceAttack = Infinity;
  sinceReload = Infinity;
  /** Where it stood before its last teleport. */
  warpedFrom: Point | null = null;
  sinceWarp = Infinity;
  /** A colour that fades from the edges of its own view. */
  readonly glare = { colour: WHITE, amount: 0 };
  /** How far its weapon is drawn, from 0 to 1, and how much more in each second. */
  drawn = 0;
  private drawRate = 0;
  flash = 0;
  /** In strides. */
  walked = 0;
  /** From 0 at rest to 1 at a run. */
  pace = 0;
  private readonly frame: Frame;
  private readonly right: Point = [0.2, -0.3, -0.3];
  private readonly left: Point = [-0.3, -0.4, -0.1];
  private readonly turn: Point = [0, 0, 0];

  constructor(public thing: Thing, public body: Body, readonly look: ClassLook) {
    this.frame = [...STANCES[body.stance]];
    this.muzzle.fromArray(this.chest);
    this.offHand.copy(this.muzzle);
  }

  get chest(): Point {
    const [x, y, z] = this.thing.position;
    return [x, y + this.body.height * 0.65, z];
  }

  attack(weapon: WeaponModel | undefined): void {
    this.used = weapon;
    this.sinceAttack = 0;
    this.drawWeapon(null);
  }

  /** Begins to draw its weapon, which takes `seconds`, or with none stops. */
  drawWeapon(seconds: number | null): void {
    [this.drawn, this.drawRate] = [0, seconds === null ? 0 : 1 / Math.max(seconds, 0.01)];
  }

  /** Where its other hand holds `weapon`. */
  supportOn(weapon: WeaponModel | undefined): Point | null {
    return weapon?.use === "draw" ? nockAt(this.drawn) : (weapon?.support ?? null);
  }

  /** What its right hand shows. */
  weapon(game: SceneDescription): WeaponModel | undefined {
    if (this.body.hands === "carrying") return undefined;
    if (this.body.hands === "throwing") return WEAPONS.bomb;
    return this.used?.use === "swing" && swingAt(this.sinceAttack) !== 0 ? this.used : weaponOf(this.body.weapon, game);
  }

  get swing(): number {
    return this.used?.use === "swing" || this.used?.use === "throw" ? swingAt(this.sinceAttack) : 0;
  }

  get recoil(): number {
    return (this.used?.kick ?? 0) * Math.exp(-this.sinceAttack * 14);
  }

  /** Tells whether a foot came down. */
  advance(thing: Thing, body: Body, dt: number): boolean {
    if (body.warps !== this.body.warps) [this.warpedFrom, this.sinceWarp] = [this.thing.position, 0];
    else this.sinceWarp += dt;
    this.drawn = Math.min(1, this.drawn + this.drawRate * dt);
    this.glare.amount = Math.max(0, this.glare.amount - dt * 2);
    this.thing = thing;
    this.body = body;
    this.tint.set(thing.colour).multiplyScalar(body.stance === "dead" ? 0.4 : 1);
    this.sinceAttack += dt;
    this.sinceReload += dt;
    this.flash = Math.max(0, this.flash - dt * 7);
    const [x, , z] = thing.velocity;
    const speed = STANCES[body.stance][7] > 0 ? Math.hypot(x, z) : 0;
    const backwards = x * Math.sin(thing.yaw) + z * Math.cos(thing.yaw) > speed * 0.3;
    const steps = Math.floor(this.walked * 2);
    this.walked += (((backwards ? -1 : 1) * Math.min(speed * 1.2, 3 + speed * 0.45)) / STRIDE_METRES) * dt;
    const share = 1 - Math.exp(-dt * (body.stance === "dead" ? 7 : 14));
    this.pace += (Math.min(speed / 4, 1) - this.pace) * share;
    ease(this.frame, STANCES[body.stance], share);
    return body.stance === "standing" && Math.floor(this.walked * 2) !== steps;
  }

  draw(batch: Batch, game: SceneDescription, time: number, dt: number): void {
    const { thing, body, look, tint, flash } = this;
    if (look.role === "object") {
      const size: Point = [look.width, look.height, look.width];
      if (body.stance !== "dead") batch.model(CRATE, place(root, thing.position, size), tint, flash);
      return;
    }
    const creature = CREATURES[look.role];
    if (creature) {
      creature(this, batch, time);
      this.offHand.copy(this.muzzle);
      return this.drawMarks(batch, time);
    }
    const outfit = outfitOf(look);
    const scale = look.height / 1.8;
    const girth = Math.min(Math.max(look.width / 0.8, scale * 0.8), scale * 1.3);
    place(root, thing.position, [girth, scale, girth], [0, thing.yaw, 0]);
    const [rest, back, lean, leftThigh, leftKnee, rightThigh, rightKnee, stride] = this.frame;
    const phase = this.walked * 2 * Math.PI;
    const reach = stride * this.pace;
    const hips = rest - Math.abs(Math.sin(phase)) * 0.09 * reach + Math.sin(time * 2 + thing.id) * 0.006 * stride;

    for (const [side, thigh, knee] of [[-1, leftThigh, leftKnee], [1, rightThigh, rightKnee]] as const) {
      then(joint, root, [side * 0.115, hips, back], [thigh + side * Math.sin(phase) * reach, 0, side * 0.05]);
      batch.model(outfit.thigh, joint, tint, flash);
      const lift = Math.max(0, side * Math.cos(phase)) * reach * 1.5;
      batch.model(outfit.shin, then(joint, joint, [0, -0.44, 0], [knee - lift, 0, 0]), tint, flash);
    }
    place(step, [0, hips, back], [1, Math.min(1, hips / 0.7), 1], [(leftThigh + rightThigh) * 0.1, 0, 0]);
    if (hips > 0.3) batch.model(outfit.skirt, joint.multiplyMatrices(root, step), tint, flash);

    const tilt = lean - reach * 0.14;
    then(torso, root, [0, hips, back], [tilt, -this.swing * 0.5, 0]);
    batch.model(outfit.torso, torso, tint, flash);
    if (body.guises.includes("jets")) this.drawJets(batch);
    const limp = body.stance === "dead" || body.stance === "stunned";
    const pitch = limp ? 0 : Math.max(-1, Math.min(1, thing.pitch));
    batch.model(outfit.head, then(joint, torso, [0, 0.56, 0], [limp ? 0 : pitch * 0.6 - tilt, 0, 0]), tint, flash);

    const low = body.stance === "prone" ? 0.2 : 0;
    then(aim, root, [0, hips + Math.cos(tilt) * 0.48 + low, back + Math.sin(tilt) * 0.48], [pitch, 0, 0]);
    this.drawArms(batch, game, time, dt, scale);
    this.drawMarks(batch, time);
  }

  private drawArms(batch: Batch, game: SceneDescription, time: number, dt: number, scale: number): void {
    const { body, tint, right, left, turn, swing, recoil } = this;
    const weapon = this.weapon(game);
    const hold = holdOf(body.stance, body.hands, weapon, time);
    const share = 1 - Math.exp(-dt * 18);
    ease(right, hold.right, share);
    ease(turn, hold.turn, share);
    ease(left, hold.left ?? [-0.34, -0.46, -0.12], share);
    const blow = Math.min(swing, 0);
    const grip: Point = [right[0] + swing * 0.18, right[1] + Math.abs(swing) * 0.22, right[2] + recoil * 0.05 + blow * 0.22];
    then(held, aim, grip, [turn[0] + recoil * 0.12 + blow * 1.1, turn[1] - swing * 0.9, turn[2]], 1.2);
    if (weapon) batch.model(weapon.parts, held, tint, this.flash);
    if (weapon?.use === "draw") drawString(batch, held, this.drawn, tint);
    this.muzzle.fromArray(weapon?.tip ?? [0, 0, 0]).applyMatrix4(held);

    const outfit = outfitOf(this.look);
    const support = this.supportOn(weapon);
    for (const side of [1, -1]) {
      if (side === 1) hand.setFromMatrixPosition(held);
      else if (!hold.left && support) hand.fromArray(support).applyMatrix4(held);
      else hand.fromArray(left).applyMatrix4(aim);
      shoulder.set(side * 0.29, 0.48, 0).applyMatrix4(torso);
      const slack = Math.max(0.03, 0.42 - (hand.distanceTo(shoulder) / scale) * 0.6);
      elbow.set(side * 0.6, -0.8, 0.3).transformDirection(aim).multiplyScalar(slack * scale);
      elbow.addScaledVector(shoulder, 0.5).addScaledVector(hand, 0.5);
      const sleeve = clothOf(outfit.sleeve, tint);
      batch.span("bell", shoulder, elbow, 0.2 * scale, sleeve, 0);
      batch.span("bell", elbow, hand, 0.16 * scale, sleeve, 0);
      batch.shape("ball", hand.toArray(), 0.14 * scale, clothOf(outfit.glove, tint), 0);
    }
    this.offHand.copy(hand);
    if (body.hands === "casting") batch.halo(hand.toArray(), 0.9, SPARK, 1);
    if (body.hands === "blocking") batch.shapeAt("ripple", then(joint, aim, [0, -0.1, -0.6], [Math.PI / 2, 0, 0], 1.3), TONES.guard, 0.8);
    const load = body.carrying === null ? undefined : game.loose[body.carrying];
    if (load) batch.model(looseModel(load), then(joint, aim, [0, -0.35, -0.3 - load.size / 2], undefined, load.size));
  }

  private drawJets(batch: Batch): void {
    for (const side of [-1, 1]) {
      const length = 0.8 + Math.random() * 0.35;
      then(joint, torso, [side * 0.17, -0.05 - length / 2, 0.3], [Math.PI, 0, 0], [0.22, length, 0.22]);
      batch.shapeAt("cone", joint, TONES.harm, 1);
      batch.halo(hand.set(0, -0.35, 0).applyMatrix4(joint).toArray(), 0.9, SPARK, 1);
    }
  }

  /** Its team's ring, its auras, the stars of one who is stunned, and the cross of one who is laid low. */
  private drawMarks(batch: Batch, time: number): void {
    const { body, look } = this;
    const [x, y, z] = this.thing.position;
    if (body.stance === "dead") return;
    if (body.stance !== "airborne" && body.stance !== "climbing") {
      batch.shape("spot", [x, y + 0.02, z], look.width * 1.2, INK, 0.22);
      batch.shape("ripple", [x, y + 0.03, z], look.width * 1.5, this.tint, 0.9);
    }
    body.auras.forEach((tone, index) => {
      const rise = (time * 0.8 + index * 0.37) % 1;
      const width = look.width * (1.45 + index * 0.12);
      batch.shape("column", [x, y + body.height * 0.35, z], [width, body.height * 0.7, width], TONES[tone], 0.22);
      batch.shape("ripple", [x, y + rise * body.height, z], width, TONES[tone], 0.8 * (1 - rise));
    });
    if (body.guises.includes("prone")) {
      const size = 0.42 + Math.sin(time * 6) * 0.05;
      batch.shape("box", [x, y + 1.2, z], [size, 0.13, 0.13], ALARM, 1, [0, time * 2, 0]);
      batch.shape("box", [x, y + 1.2, z], [0.13, size, 0.13], ALARM, 1, [0, time * 2, 0]);
    }
    for (let star = 0; body.stance === "stunned" && star < 3; star++) {
      const angle = time * 5 + star * 2.1;
      batch.shape("gem", [x + Math.cos(angle) * 0.3, y + look.height * 0.85, z + Math.sin(angle) * 0.3], 0.13, WHITE, 1);
    }
  }
}
