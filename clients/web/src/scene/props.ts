import { Box3, Color, Group, Matrix4, Mesh, SRGBColorSpace, Vector3 } from "three";
import type { CueLook, PropLook, PropPose, Purpose } from "@gavel/client";
import { due } from "./effects";
import { Figure } from "./figure";
import type { Kit } from "./kit";
import { geometryOf } from "./level/triangles";
import { PropSurface, type Shading } from "./level/surface";
import { glowing, type Model, pair, part, place } from "./model";
import { BLACK, BRASS, DUST, hashOf, IRON, LEATHER, type Point, scatter, SPARK, TONES, WOOD } from "./palette";

/** The colours of a prop's panels and of its frame. The other purposes have no surface. */
const PAINTS: Partial<Record<Purpose, [number, number]>> = {
  scenery: [0x7c8798, IRON],
  usable: [0x3f8790, BRASS],
  seat: [WOOD, LEATHER],
  hiding_place: [0x5b8062, BLACK],
  puzzle: [0x66588a, BRASS],
};

/** Each is stretched over the prop's box, which is the unit cube here. */
const FITTINGS: Partial<Record<Purpose, Model>> = {
  seat: [
    part("box", [0, 1.25, 0.46], [1, 0.55, 0.08], WOOD),
    ...pair((side) => part("box", [side * 0.42, 0.8, 0.47], [0.1, 0.6, 0.06], LEATHER)),
  ],
  hiding_place: [
    ...[0.2, 0.26, 0.32].map((y) => part("box", [0, y, -0.5], [0.5, 0.025, 0.02], BLACK)),
    part("box", [0.3, 0, -0.51], [0.05, 0.12, 0.05], BRASS),
  ],
  puzzle: [-0.25, 0, 0.25].map((x) => glowing(part("gem", [x, 0.15, 0], [0.2, 0.2, 1.35], 0xffd36b))),
};

const where = new Matrix4();
const point = new Vector3();

/** A cue that is playing. `level` follows its fade. */
interface Playing {
  cue: CueLook;
  level: number;
  /** Seconds until it stops. A lasting one is renewed on each frame. */
  left: number;
  colour: Color;
}

class Prop {
  readonly mesh = new Mesh();
  private readonly surface: PropSurface | undefined;
  private readonly centre: Point;
  private readonly size: Point;
  private readonly playing = new Map<string, Playing>();
  private speaker: Figure | undefined;

  constructor(private readonly id: number, private readonly look: PropLook, shading: Shading) {
    const box = new Box3().setFromArray(look.triangles);
    this.centre = box.getCenter(point).toArray();
    this.size = box.getSize(point).toArray();
    const paint = PAINTS[look.purpose];
    if (!paint) return;
    this.surface = new PropSurface(shading, box, ...paint);
    this.mesh.geometry = geometryOf(look.triangles);
    this.mesh.material = this.surface.material;
    this.mesh.castShadow = this.mesh.receiveShadow = true;
  }

  draw(pose: PropPose, kit: Kit): void {
    const { mesh } = this;
    mesh.visible = pose.visible && this.surface !== undefined;
    mesh.position.fromArray(pose.position);
    mesh.quaternion.fromArray(pose.rotation);
    mesh.scale.fromArray(pose.scale);
    mesh.updateMatrix();
    this.playCues(pose, kit);
    if (pose.visible && pose.position[1] < kit.cut) this.drawFittings(kit);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.surface?.material.dispose();
  }

  private inLevel(local: Point): Point {
    return point.fromArray(local).applyMatrix4(this.mesh.matrix).toArray();
  }

  private drawFittings({ batch, effects, game, time, dt }: Kit): void {
    const { purpose } = this.look;
    const [width, height, depth] = this.size;
    const [x, y, z] = this.inLevel([this.centre[0], this.centre[1] - height / 2, this.centre[2]]);
    place(where, this.centre, this.size).premultiply(this.mesh.matrix);
    batch.model(FITTINGS[purpose] ?? [], where);
    if (purpose === "beam") batch.shapeAt("curtain", where, SPARK, 0.3);
    if (purpose === "teleporter") {
      batch.shapeAt("curtain", where, TONES.hinder, 0.5 + Math.sin(time * 3) * 0.1);
      batch.halo(this.inLevel(this.centre), Math.min(height, 3) * 1.4, TONES.power, 0.7);
      for (let left = due(10, dt); left > 0; left--) {
        effects.mote("ember", [x + scatter(width / 2), y, z + scatter(depth / 2)], [0, 2, 0], TONES.guard, 0.12, 1.1);
      }
    }
    for (let ring = 0; purpose === "jump_pad" && ring < 4; ring++) {
      const rise = ring && (time * 0.9 + ring / 3) % 1;
      const across = Math.min(Math.max(Math.min(width, depth), 1), 3);
      batch.shape("ripple", [x, y + 0.1 + rise * 2, z], across * (1 - rise * 0.4), TONES.haste, 1 - rise);
      if (ring === 0) batch.shape("column", [x, y + 0.8, z], [across, 1.6, across], TONES.haste, 0.5);
    }
    if (purpose !== "speaker") return;
    // A prop's front is rarely set, so one who speaks turns to the camera.
    const toward = point.set(0, 0, 1).applyQuaternion(batch.facing);
    const yaw = Math.atan2(-toward.x, -toward.z);
    const thing = { id: this.id, table: "props", def: 0, parent: null, player: null, owner: null, colour: BRASS, body: null };
    const body = { height, stance: "standing", hands: "ready", hidden: false, weapon: null, carrying: null } as const;
    this.speaker ??= new Figure(
      { ...thing, position: [x, y, z], velocity: [0, 0, 0], yaw, pitch: 0 },
      { ...body, auras: [], guises: [], revealed: false, warps: 0 },
      { role: "shooter", monster: true, width, height },
    );
    this.speaker.advance({ ...this.speaker.thing, position: [x, y, z], yaw }, this.speaker.body, dt);
    this.speaker.draw(batch, game, time, dt);
  }

  private playCues({ lasting, fired }: PropPose, kit: Kit): void {
    const start = (cue: CueLook, left: number) => {
      const key = JSON.stringify(cue);
      const known = this.playing.get(key);
      if (known) known.left = left;
      else this.playing.set(key, { cue, left, level: 0, colour: colourOf(cue) });
    };
    for (const cue of lasting) start(cue, Number.EPSILON);
    for (const cue of fired) {
      if (cue.what.kind === "sound") kit.mixer.playCue(cue.what, this.inLevel(cue.offset));
      else start(cue, 0.5);
    }
    this.surface?.coat(DUST, 0);
    for (const [key, it] of this.playing) {
      const change = it.cue.fade > 0 ? kit.dt / it.cue.fade : 1;
      it.level = Math.min(1, it.level + (it.left > 0 ? change : -change));
      if (it.level < 0 || (it.level === 0 && it.left <= 0)) this.playing.delete(key);
      else this.play(key, it, kit);
      it.left -= kit.dt;
    }
  }

  private play(key: string, { cue, level, colour }: Playing, { batch, effects, lamps, mixer, time, dt }: Kit): void {
    const { what } = cue;
    const at = this.inLevel(cue.offset);
    switch (what.kind) {
      case "sound":
        return mixer.hum(`${this.id} ${key}`, what, at, level);
      case "light":
        // From just above the prop's origin, which is on the floor.
        at[1] += cue.offset.some(Boolean) ? 0 : this.size[1] + 0.4;
        lamps.shine(at, colour, Math.min(what.intensity, 200) * 0.4 * level);
        return batch.halo(at, 1.6, colour, level * 0.8);
      case "particles":
        for (let left = due(14 * level, dt); left > 0; left--) {
          const drift = point.set(scatter(0.5), scatter(0.5), -1.5).applyQuaternion(this.mesh.quaternion).toArray();
          effects.mote("puff", [at[0] + scatter(0.3), at[1] + scatter(0.3), at[2] + scatter(0.3)], drift, colour, 0.16, 1.6);
        }
        return;
      case "material":
        return this.surface?.coat(colour, level);
      case "animation":
        return this.surface?.scroll(what.rate * level * dt * 2);
      case "vibration":
        this.mesh.position.y += Math.sin(time * what.frequency * 2 * Math.PI) * what.amplitude * level;
    }
  }
}

function colourOf({ what }: CueLook): Color {
  if (what.kind === "particles") return new Color().setHSL(hashOf(what.name), 0.2, 0.8, SRGBColorSpace);
  if (what.kind === "material") return new Color().setHSL(hashOf(what.name), 0.7, 0.55, SRGBColorSpace);
  if (what.kind !== "light") return DUST;
  // Roughly a black body: orange at 2,000 K, white at 6,500 K, and blue beyond.
  const heat = (what.temperature ?? 6500) / 6500;
  const glow = new Color(Math.min(1, heat ** -0.6), Math.min(heat ** 0.8, heat ** -0.4), Math.min(1, heat ** 2));
  return glow.multiply(new Color(...what.colour));
}

export class Props {
  readonly group = new Group();
  private readonly props: Prop[];

  constructor(looks: PropLook[], shading: Shading) {
    this.props = looks.map((look, id) => new Prop(id, look, shading));
    for (const { mesh } of this.props) this.group.add(mesh);
  }

  draw(poses: PropPose[], kit: Kit): void {
    poses.forEach((pose, id) => this.props[id]?.draw(pose, kit));
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const prop of this.props) prop.dispose();
  }
}
