import { Euler, MathUtils, PerspectiveCamera, Plane, Raycaster, Vector2, Vector3 } from "three";
import type { CameraView, Liquid, SceneFrame } from "@gavel/client";
import type { Figure } from "./figure";
import { type Level, UNCUT } from "./level/level";

const UP = new Vector3(0, 1, 0);
const FIELD = { usual: 70, aiming: 50, above: 40, film: 48 };
/** From the player to the top-down camera. */
const OVERHEAD = new Vector3(0, 20, 11);
/** Walls are cut this far above the feet, or just under whatever would hide the player. */
const CUT_HEIGHT = 4.2;
/** The view of one who is laid low leans by this much, about the aim. */
const PRONE_ROLL = 0.3;

/** Chooses where the camera is. */
export class Cameraman {
  readonly camera = new PerspectiveCamera(FIELD.usual, 1, 0.06, 1200);
  /** What is being looked at, where shadows are sharpest and sounds are heard from. */
  readonly focus = new Vector3();
  readonly ear = new Vector3();
  /** The one whose eyes the camera is. */
  inside: Figure | undefined;
  submerged: Liquid | null = null;
  /** The height above which the level is left out. */
  cut = UNCUT;
  private readonly eyes = new Vector3();
  /** A height that eases after the true one, so that stairs and crouching do not jolt. */
  private height = Infinity;
  private roll = 0;

  update(frame: SceneFrame, view: CameraView, topDown: boolean, subject: Figure | undefined, level: Level, time: number, dt: number): void {
    const { camera, focus } = this;
    const { eye, shot } = frame;
    const cutBefore = this.cut;
    [this.inside, this.submerged, this.cut] = [undefined, null, UNCUT];
    let field = FIELD.usual;
    if (eye) this.eyes.fromArray(eye.position);

    if (shot) {
      camera.position.fromArray(shot[0]);
      camera.lookAt(focus.fromArray(shot[1]));
      field = FIELD.film;
    } else if (subject && topDown && !eye?.free) {
      this.lookDown(subject, level, cutBefore, dt);
      field = FIELD.above;
    } else if (view.mode === "dead" || view.mode === "following") {
      camera.position.fromArray(view.position);
      camera.quaternion.setFromEuler(new Euler(view.pitch, view.yaw, 0, "YXZ"));
      focus.fromArray(subject?.thing.position ?? view.position);
    } else if (eye) {
      camera.position.copy(this.eyes).setY(this.eased(this.eyes.y, subject?.body.stance === "airborne" ? 60 : 20, dt));
      this.roll = MathUtils.damp(this.roll, !eye.free && subject?.body.guises.includes("prone") ? PRONE_ROLL : 0, 8, dt);
      camera.quaternion.setFromEuler(new Euler(eye.pitch, eye.yaw, this.roll, "YXZ"));
      camera.getWorldDirection(focus).setY(0).multiplyScalar(16).add(camera.position);
      this.inside = eye.free ? undefined : subject;
      this.submerged = eye.inside;
      if (this.inside?.body.hands === "aiming") field = FIELD.aiming;
    } else {
      this.circle(frame, level, time);
      field = FIELD.above;
    }

    const zooms = this.inside && camera.fov >= FIELD.aiming;
    camera.fov = zooms ? MathUtils.damp(camera.fov, field, 16, dt) : field;
    camera.near = this.cut < UNCUT ? 2 : 0.06;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.ear.copy(this.cut < UNCUT ? focus : camera.position);
  }

  /** The aim from the own eyes to what is under a point of the screen: a body, or else level ahead. */
  aimAt(screen: Vector2, targets: Iterable<Figure>): { yaw: number; pitch: number } | undefined {
    const caster = new Raycaster();
    caster.setFromCamera(screen, this.camera);
    const chests = Array.from(targets, (it) => new Vector3(...it.chest));
    const off = (chest: Vector3) => caster.ray.distanceToPoint(chest);
    const chest = chests.filter((it) => off(it) < 0.8).sort((a, b) => off(a) - off(b))[0];
    const height = chest?.y ?? this.eyes.y - 0.45;
    const at = caster.ray.intersectPlane(new Plane(UP, -height), new Vector3())?.sub(this.eyes);
    if (!at) return undefined;
    return { yaw: Math.atan2(-at.x, -at.z), pitch: chest ? Math.atan2(at.y, Math.hypot(at.x, at.z)) : 0 };
  }

  private eased(height: number, rate: number, dt: number): number {
    this.height = Math.abs(height - this.height) > 2 ? height : MathUtils.damp(this.height, height, rate, dt);
    return this.height;
  }

  private lookDown({ thing, body }: Figure, level: Level, cutBefore: number, dt: number): void {
    const { camera, focus } = this;
    const feet = thing.position[1];
    const waist = body.height / 2;
    focus.fromArray(thing.position).setY(feet + waist);
    const clear = (way: Vector3) => level.obstacles.distance(focus, way, (CUT_HEIGHT - waist) / way.y) * way.y;
    const cut = focus.y + Math.min(clear(UP), clear(OVERHEAD.clone().normalize())) - 0.05;
    this.cut = MathUtils.damp(Math.min(cutBefore, feet + CUT_HEIGHT), cut, cut < cutBefore ? 25 : 4, dt);
    this.cut = Math.max(this.cut, feet + waist);
    focus.y = this.eased(feet, 8, dt) + 1;
    camera.position.addVectors(focus, OVERHEAD);
    camera.lookAt(focus);
  }

  /** With nobody to follow: around the level, with the roof off most of what is in it. */
  private circle({ things }: SceneFrame, { look: { min, max } }: Level, time: number): void {
    const heights = things.map((it) => it.position[1]).sort((a, b) => a - b);
    const floor = heights[heights.length >> 1] ?? min[1];
    const reach = Math.min(Math.max(max[0] - min[0], max[2] - min[2]), 120) * 0.85;
    this.cut = floor + CUT_HEIGHT;
    this.focus.set((min[0] + max[0]) / 2, floor, (min[2] + max[2]) / 2);
    this.camera.position.set(Math.sin(time * 0.05), 1, Math.cos(time * 0.05)).multiplyScalar(reach).add(this.focus);
    this.camera.lookAt(this.focus);
  }
}
