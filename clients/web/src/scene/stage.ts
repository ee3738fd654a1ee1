import { MathUtils, NeutralToneMapping, Scene, Vector2, Vector3, WebGLRenderer } from "three";
import type { CameraView, SceneDescription, SceneFrame } from "@gavel/client";
import { Problem, messageOf } from "../problem";
import type { Settings } from "../settings";
import { Mixer } from "../sound/mixer";
import { Batch } from "./batch";
import { Cameraman } from "./cameraman";
import { Cast } from "./cast";
import { Effects } from "./effects";
import type { Figure } from "./figure";
import type { Kit } from "./kit";
import { Lamps } from "./lamps";
import { Level, UNCUT } from "./level/level";
import { OwnHands } from "./own-hands";
import { type Point, TONES, WHITE } from "./palette";
import { Props } from "./props";
import { chosenQuality } from "./quality";
import { addDaylight, Sky } from "./sky";
import { drawRing, drawThing } from "./things";
import { drawVeil } from "./veil";

/** Of each shape, in one frame. */
const MAX_COPIES = 8192;
/** Of a backlog, such as a hidden tab's, only the newest are played. */
const MAX_HAPPENINGS = 128;
/** How far from the middle of the screen a marker may be, as a share of the way to its edge. */
const MARKER_EDGE = { x: 0.88, y: 0.62 };
/** About how far a name plate is above the feet. */
const PLATE_HEIGHT = 2.2;

/** The 3D world and its sounds. */
export class Stage {
  private readonly quality = chosenQuality();
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly foreground = new Scene();
  private readonly sky = new Sky(this.scene, this.quality.shadowMap);
  private readonly batch = new Batch(MAX_COPIES);
  private readonly lamps = new Lamps(this.quality.lamps);
  private readonly effects = new Effects(this.batch, this.lamps);
  private readonly hands = new OwnHands();
  private readonly cast = new Cast();
  private readonly cameraman = new Cameraman();
  readonly mixer = new Mixer();
  /** In CSS pixels. */
  private readonly size = new Vector2();
  private loaded: { game: SceneDescription; level: Level; props: Props } | undefined;
  private own: number | null = null;
  private time = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: this.quality.antialias, powerPreference: "high-performance" });
    this.renderer.setPixelRatio(this.quality.pixelRatio);
    this.renderer.shadowMap.enabled = true;
    this.renderer.localClippingEnabled = true;
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.autoClear = false;
    this.scene.add(this.batch.group, this.lamps.group);
    this.foreground.add(this.hands.batch.group);
    addDaylight(this.foreground).intensity *= 0.7;
  }

  load(game: SceneDescription): void {
    this.unload();
    const level = new Level(game.level);
    const props = new Props(game.props, level.shading);
    this.scene.add(level.group, props.group);
    this.loaded = { game, level, props };
  }

  /** `pace` is how fast the match runs. The camera keeps to the real time. */
  draw(frame: SceneFrame, view: CameraView, settings: Settings, realDt: number, pace: number): void {
    const dt = realDt * pace;
    if (!this.loaded) return;
    const { game, level, props } = this.loaded;
    const { batch, effects, lamps, mixer, cast, cameraman, hands } = this;
    const { camera } = cameraman;
    const time = (this.time += dt);
    const kit: Kit = { game, batch, effects, lamps, mixer, time, dt, cut: UNCUT, eye: camera.position };
    this.own = frame.own;
    this.fitCanvas();

    cast.advance(frame, kit);
    const own = cast.get(frame.own);
    cameraman.update(frame, view, settings.topDown, own ?? cast.get(view.entity), level, time, realDt);
    const { inside, cut } = cameraman;
    kit.cut = cut;
    mixer.listenFrom(cameraman.ear, camera.quaternion);
    for (const it of [batch, hands.batch]) {
      it.clear();
      it.facing.copy(camera.quaternion);
    }

    cast.draw(inside, kit);
    if (inside) {
      hands.draw(inside, camera, game, dt);
      drawVeil(inside, camera, hands.batch, time);
    }
    for (const thing of frame.things) if (thing.position[1] <= cut) drawThing(thing, cast.pawnOf(thing.owner), kit);
    for (const ring of frame.rings) drawRing(ring, kit);
    props.draw(frame.props, kit);
    for (const it of frame.happenings.slice(-MAX_HAPPENINGS)) cast.show(it, frame.own, inside, kit);
    effects.draw(dt);
    if (own && cut < UNCUT) this.drawAim(own);
    const showsGhost = settings.overlay && settings.showServerPosition;
    if (own && showsGhost && frame.server_position) this.drawGhost(own, frame.server_position);

    level.update(time, cut);
    this.sky.update(time, cameraman.focus, cut < UNCUT, cameraman.submerged);
    lamps.assign(cameraman.ear);
    mixer.endFrame();
    batch.upload();
    hands.batch.upload();
    this.renderer.render(this.scene, camera);
    if (!inside) return;
    this.renderer.clearDepth();
    this.renderer.render(this.foreground, camera);
  }

  /** In CSS pixels. None for a point that is off the screen, or on a storey that is cut away. */
  project(point: Point): { x: number; y: number } | null {
    if (point[1] - PLATE_HEIGHT > this.cameraman.cut) return null;
    const { x, y, z } = new Vector3(...point).project(this.cameraman.camera);
    if (!(Math.abs(x) <= 1.1 && Math.abs(y) <= 1.1 && Math.abs(z) <= 1)) return null;
    return { x: ((x + 1) / 2) * this.size.x, y: ((1 - y) / 2) * this.size.y };
  }

  pointTo(point: Point): { x: number; y: number } {
    const { camera } = this.cameraman;
    const seen = new Vector3(...point).applyMatrix4(camera.matrixWorldInverse);
    const isBehind = seen.z >= 0;
    const { x, y } = seen.setZ(-Math.max(Math.abs(seen.z), camera.near)).applyMatrix4(camera.projectionMatrix);
    const past = Math.max(Math.abs(x) / MARKER_EDGE.x, Math.abs(y) / MARKER_EDGE.y, isBehind ? 1e-6 : 1);
    return { x: ((x / past + 1) / 2) * this.size.x, y: ((1 - y / past) / 2) * this.size.y };
  }

  /** How far from the middle of the screen, in CSS pixels, a line so many degrees off the aim is. */
  pixelsOf(degrees: number): number {
    const slope = (angle: number) => Math.tan(MathUtils.degToRad(Math.min(angle, 80)));
    return ((slope(degrees) / slope(this.cameraman.camera.fov / 2)) * this.size.y) / 2;
  }

  /** The aim that the top-down cursor asks for. */
  aimAt(x: number, y: number): { yaw: number; pitch: number } | undefined {
    const screen = new Vector2((x / (this.size.x || 1)) * 2 - 1, 1 - (y / (this.size.y || 1)) * 2);
    return this.cameraman.aimAt(screen, this.cast.targets(this.own));
  }

  dispose(): void {
    this.unload();
    for (const it of [this.batch, this.hands.batch, this.sky, this.mixer, this.renderer]) it.dispose();
  }

  private unload(): void {
    this.loaded?.level.dispose();
    this.loaded?.props.dispose();
    this.loaded = undefined;
    this.cast.clear();
    this.effects.clear();
  }

  private fitCanvas(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width * height === 0 || (width === this.size.x && height === this.size.y)) return;
    this.size.set(width, height);
    this.renderer.setSize(width, height, false);
    this.cameraman.camera.aspect = width / height;
  }

  /** Marks the own pawn from above, and the way that it aims. */
  private drawAim({ thing: { position: [x, y, z], yaw }, body }: Figure): void {
    if (body.stance === "dead") return;
    this.batch.shape("ripple", [x, y + 0.04, z], 1.7, WHITE, 0.9);
    for (let dot = 0; dot < 5; dot++) {
      const out = 1.4 + dot * 0.7;
      this.batch.shape("spot", [x - Math.sin(yaw) * out, y + 1.15, z - Math.cos(yaw) * out], 0.14, WHITE, 0.9 - dot * 0.15);
    }
  }

  /** The own hit box, where the server last had it. */
  private drawGhost({ look: { width }, body: { height } }: Figure, [x, y, z]: Point): void {
    // From inside, only its foot is drawn, or it would tint the whole view.
    const tall = this.cameraman.inside ? 0.15 : height;
    this.batch.shape("curtain", [x, y + tall / 2 + 0.02, z], [width, tall, width], TONES.guard, 0.55);
  }
}

export function openStage(canvas: HTMLCanvasElement): Stage {
  try {
    return new Stage(canvas);
  } catch (error) {
    throw new Problem(
      "This browser cannot draw the game",
      `It needs WebGL 2. Turning on hardware acceleration may help (${messageOf(error)}).`,
    );
  }
}
