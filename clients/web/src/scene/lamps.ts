import { type Color, Group, PointLight, type Vector3 } from "three";
import type { Point } from "./palette";

/** A fixed number of lights, since another number means other shaders. The brightest nearby get them. */
export class Lamps {
  readonly group = new Group();
  private readonly lights: PointLight[];
  private wanted: { at: Point; colour: Color; intensity: number }[] = [];

  constructor(count: number) {
    this.lights = Array.from({ length: count }, () => new PointLight(0, 0, 16, 1.6));
    this.group.add(...this.lights);
  }

  /** For this frame only. */
  shine(at: Point, colour: Color, intensity: number): void {
    this.wanted.push({ at, colour, intensity });
  }

  assign({ x, y, z }: Vector3): void {
    const worth = ({ at, intensity }: (typeof this.wanted)[number]) =>
      intensity / (4 + Math.hypot(at[0] - x, at[1] - y, at[2] - z)) ** 2;
    this.wanted.sort((a, b) => worth(b) - worth(a));
    this.lights.forEach((light, index) => {
      const want = this.wanted[index];
      light.intensity = want?.intensity ?? 0;
      if (!want) return;
      light.position.fromArray(want.at);
      light.color.copy(want.colour);
    });
    this.wanted = [];
  }
}
