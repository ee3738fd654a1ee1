import { Box3, Color, Data3DTexture, LinearFilter, type Triangle, Vector3 } from "three";
import type { LevelLook } from "@gavel/client";
import { eachTriangle } from "./triangles";

/** A larger level gets larger cells. */
const MAX_CELLS = 1_000_000;
const MIN_CELL = 0.45;
/** Past this many points of one list, the rest of it casts no soft shade. */
const MAX_SAMPLES = 6_000_000;
const LAMP_SPACING = 8;
const LAMPS = [new Color(1, 0.62, 0.26), new Color(1, 0.72, 0.4), new Color(0.3, 0.62, 0.85)];
const LAVA = new Color(1.2, 0.3, 0.04);
const SLIME = new Color(0.15, 0.5, 0.05);

/**
 * Soft light, worked out once on a grid: alpha is how much surface is near, which darkens corners,
 * and the colour is that of lamps under roofs and of liquids that glow. It passes through walls.
 */
export class LightVolume {
  readonly texture: Data3DTexture;
  readonly origin: Vector3;
  readonly size: Vector3;
  readonly cell: number;
  private readonly cells: Vector3;
  private readonly texels: Uint8ClampedArray;

  constructor(level: LevelLook) {
    const box = new Box3().setFromArray(level.solids).union(new Box3().setFromArray(level.sheets));
    if (box.isEmpty()) box.setFromArray([...level.min, ...level.max]);
    const span = box.getSize(new Vector3()).addScalar(4);
    this.cell = Math.max(MIN_CELL, Math.cbrt((span.x * span.y * span.z) / MAX_CELLS), Math.max(span.x, span.y, span.z) / 240);
    this.origin = box.min.subScalar(this.cell * 4);
    this.cells = span.divideScalar(this.cell).addScalar(5).ceil();
    this.size = this.cells.clone().multiplyScalar(this.cell);
    const { x, y, z } = this.cells;
    this.texels = new Uint8ClampedArray(x * y * z * 4);

    const filled = new Float32Array(x * y * z);
    const floors = new Spots(LAMP_SPACING);
    for (const list of [level.solids, level.sheets]) {
      this.sample(list, (at, isFloor) => {
        filled[this.index(at)] = 1;
        if (isFloor) floors.offer(at);
      });
    }
    floors.all().forEach((floor, index) => {
      // One point alone may be under no more than the top of a wall.
      const around = [[0, 0], [-2, -2], [2, 2], [-2, 2], [2, -2]] as const;
      const roofed = around.every(([dx, dz]) => this.isRoofed(new Vector3(dx, 0, dz).multiplyScalar(this.cell).add(floor), filled));
      if (roofed) this.glow(floor.setY(floor.y + 1.6), 6.5, LAMPS[index % LAMPS.length] ?? LAVA);
    });
    for (const [list, colour] of [[level.lava, LAVA], [level.slime, SLIME]] as const) {
      const pools = new Spots(4);
      this.sample(list, (at, isFloor) => isFloor && pools.offer(at));
      for (const at of pools.all()) this.glow(at, 5, colour);
    }
    [1, x, x * y, 1, x, x * y].reduce(blurred, filled).forEach((near, at) => (this.texels[at * 4 + 3] = near * 255));

    this.texture = new Data3DTexture(new Uint8Array(this.texels.buffer), x, y, z);
    this.texture.minFilter = this.texture.magFilter = LinearFilter;
    this.texture.needsUpdate = true;
  }

  private index({ x, y, z }: Vector3): number {
    const { origin, cell, cells } = this;
    const row = Math.floor((y - origin.y) / cell) + cells.y * Math.floor((z - origin.z) / cell);
    return Math.floor((x - origin.x) / cell) + cells.x * row;
  }

  /** Visits points all over the triangles, less than a cell apart. */
  private sample(triangles: number[], visit: (at: Vector3, isFloor: boolean) => unknown): void {
    const [at, from, to] = [new Vector3(), new Vector3(), new Vector3()];
    const steps = (length: number) => Math.max(1, Math.ceil(length / (this.cell * 0.7)));
    let left = MAX_SAMPLES;
    eachTriangle(triangles, (face: Triangle) => {
      const { a, b, c } = face;
      const isFloor = face.getNormal(at).y > 0.7;
      const rows = steps(Math.max(a.distanceTo(b), a.distanceTo(c)));
      for (let row = 0; row <= rows && left > 0; row++) {
        const columns = steps(from.lerpVectors(a, b, row / rows).distanceTo(to.lerpVectors(a, c, row / rows)));
        for (let column = 0; column <= columns; column++) visit(at.lerpVectors(from, to, column / columns), isFloor);
        left -= columns;
      }
    });
  }

  private isRoofed(at: Vector3, filled: Float32Array): boolean {
    for (at.y += this.cell * 2; at.y < this.origin.y + this.size.y; at.y += this.cell) {
      if (filled[this.index(at)]) return true;
    }
    return false;
  }

  private glow(centre: Vector3, radius: number, { r, g, b }: Color): void {
    const { cell, origin, cells, texels } = this;
    const middle = centre.clone().sub(origin).divideScalar(cell).subScalar(0.5);
    const reach = radius / cell;
    const low = middle.clone().subScalar(reach).ceil().max(new Vector3());
    const high = middle.clone().addScalar(reach).min(cells.clone().subScalar(1));
    for (let z = low.z; z <= high.z; z++) {
      for (let y = low.y; y <= high.y; y++) {
        for (let x = low.x; x <= high.x; x++) {
          const away = ((x - middle.x) ** 2 + (y - middle.y) ** 2 + (z - middle.z) ** 2) / reach ** 2;
          if (away >= 1) continue;
          const light = (1 - away) ** 3 * 170;
          const at = (x + cells.x * (y + cells.y * z)) * 4;
          texels[at] = Math.max(texels[at]!, r * light);
          texels[at + 1] = Math.max(texels[at + 1]!, g * light);
          texels[at + 2] = Math.max(texels[at + 2]!, b * light);
        }
      }
    }
  }
}

/** The margin of empty cells keeps one row from bleeding into the next. */
function blurred(values: Float32Array, stride: number): Float32Array<ArrayBuffer> {
  const out = new Float32Array(values.length);
  for (let at = stride; at < values.length - stride; at++) {
    out[at] = (values[at - stride]! + values[at]! + values[at + stride]!) / 3;
  }
  return out;
}

/** Of the points in each square of a grid, on each storey, keeps the one nearest its middle. */
class Spots {
  private readonly best = new Map<number, { at: Vector3; off: number }>();

  constructor(private readonly spacing: number) {}

  offer(at: Vector3): void {
    const [x, z] = [at.x / this.spacing, at.z / this.spacing];
    const key = (Math.round(x) * 4096 + Math.round(z)) * 4096 + Math.round(at.y / 4);
    const off = Math.abs(x - Math.round(x)) + Math.abs(z - Math.round(z));
    if (off < (this.best.get(key)?.off ?? Infinity)) this.best.set(key, { at: at.clone(), off });
  }

  all(): Vector3[] {
    return Array.from(this.best.values(), (it) => it.at);
  }
}
