import { BackSide, Group, type Material, Mesh, MeshBasicMaterial, Plane, Vector3 } from "three";
import type { LevelLook } from "@gavel/client";
import { LightVolume } from "./light-volume";
import { liquidMesh } from "./liquids";
import { levelSurface, type Shading } from "./surface";
import { geometryOf, Obstacles } from "./triangles";

/** Above any level. */
export const UNCUT = 10_000;

export class Level {
  readonly group = new Group();
  readonly shading: Shading;
  readonly obstacles: Obstacles;
  private readonly time = { value: 0 };
  /** The insides of the walls that are cut through. */
  private readonly insides: Mesh;
  private readonly meshes: Mesh[];

  constructor(readonly look: LevelLook) {
    const cut = new Plane(new Vector3(0, -1, 0), UNCUT);
    this.shading = { volume: new LightVolume(look), cut };
    this.obstacles = new Obstacles(look.solids.concat(look.sheets));
    const solids = new Mesh(geometryOf(look.solids), levelSurface(this.shading, false));
    const sheets = new Mesh(geometryOf(look.sheets), levelSurface(this.shading, true));
    for (const mesh of [solids, sheets]) mesh.castShadow = mesh.receiveShadow = true;
    const dark = new MeshBasicMaterial({ color: 0x394258, toneMapped: false, side: BackSide, clippingPlanes: [cut] });
    // The foot of a wall is level with the floor that it stands on, so it is lifted to be seen.
    dark.onBeforeCompile = (shader) => {
      const lift = "transformed.y += 0.02 * step(normal.y, -0.5);";
      shader.vertexShader = shader.vertexShader.replace("#include <project_vertex>", `${lift}\n$&`);
    };
    this.insides = new Mesh(solids.geometry, dark);
    const liquids = (["water", "slime", "lava"] as const).map((it) => liquidMesh(it, look[it], cut, this.time));
    this.meshes = [solids, sheets, this.insides, ...liquids];
    this.group.add(...this.meshes.filter((it) => it.geometry.getAttribute("position").count > 0));
  }

  update(time: number, cut: number): void {
    this.time.value = time;
    this.shading.cut.constant = cut;
    this.insides.visible = cut < UNCUT;
  }

  dispose(): void {
    this.group.removeFromParent();
    this.shading.volume.texture.dispose();
    for (const { geometry, material } of this.meshes) {
      geometry.dispose();
      (material as Material).dispose();
    }
  }
}
