import {
  type BufferGeometry, Color, DoubleSide, DynamicDrawUsage, Group, InstancedBufferAttribute, InstancedMesh,
  type Material, Matrix4, MeshBasicMaterial, MeshLambertMaterial, Quaternion, Vector3,
} from "three";
import { type Model, place } from "./model";
import { type Point, WHITE } from "./palette";
import { HAZES, type Haze, SOLIDS, type Solid } from "./shapes";

const UP = new Vector3(0, 1, 0);
const matrix = new Matrix4();
const colour = new Color();
const along = new Vector3();
const middle = new Vector3();
const size = new Vector3();
const turn = new Quaternion();

/** Another way to draw solids: a ghost is translucent, and a silhouette shows through everything. */
export type Skin = "ghost" | "silhouette";

/** Of each shape in each skin. */
const MAX_SKINNED = 1024;

/** All the copies of one shape. `amount` is a solid's glow, or a haze's opacity. */
class Copies {
  readonly mesh: InstancedMesh;
  private readonly amounts: InstancedBufferAttribute;

  constructor(shape: BufferGeometry, material: Material, private readonly most: number) {
    this.amounts = new InstancedBufferAttribute(new Float32Array(most), 1).setUsage(DynamicDrawUsage);
    this.mesh = new InstancedMesh(shape.setAttribute("amount", this.amounts), material, most);
    this.mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    this.mesh.setColorAt(0, WHITE);
    this.mesh.frustumCulled = false;
    this.mesh.count = 0;
  }

  add(where: Matrix4, paint: Color, amount: number): void {
    if (this.mesh.count === this.most) return;
    const index = this.mesh.count++;
    this.mesh.setMatrixAt(index, where);
    this.mesh.setColorAt(index, paint);
    this.amounts.setX(index, amount);
  }

  upload(): void {
    const { count, instanceMatrix, instanceColor } = this.mesh;
    this.mesh.visible = count > 0;
    if (count === 0 || !instanceColor) return;
    for (const buffer of [instanceMatrix, instanceColor, this.amounts]) {
      buffer.clearUpdateRanges();
      buffer.addUpdateRange(0, count * buffer.itemSize);
      buffer.needsUpdate = true;
    }
  }
}

/**
 * Draws any number of models with one call for each shape. It is filled afresh for each frame, so
 * an entity that leaves has nothing to dispose of. Copies of a shape past `most` are left out.
 */
export class Batch {
  readonly group = new Group();
  /** The camera's rotation, which halos face. */
  readonly facing = new Quaternion();
  private readonly copies = {} as Record<Solid | Haze, Copies>;
  private readonly skinned: Record<Skin, Partial<Record<Solid | Haze, Copies>>> = { ghost: {}, silhouette: {} };
  private readonly all: Copies[] = [];
  private skin: Skin | null = null;
  private readonly skins: Record<Skin, Material> = {
    ghost: withAmount(
      new MeshBasicMaterial({ transparent: true, depthWrite: false }),
      "outgoingLight = mix(outgoingLight, vec3(0.6, 0.9, 1.0), 0.6); diffuseColor.a = 0.2;",
    ),
    silhouette: withAmount(
      new MeshBasicMaterial({ transparent: true, depthWrite: false, depthTest: false, toneMapped: false }),
      "outgoingLight = vec3(1.0, 0.16, 0.05); diffuseColor.a = 0.5;",
    ),
  };
  private readonly lit = withAmount(
    new MeshLambertMaterial({ flatShading: true }),
    "outgoingLight = mix(outgoingLight + diffuseColor.rgb * 0.14, diffuseColor.rgb * 1.25, vAmount);",
  );
  private readonly hazy = hazeMaterial("vAmount");
  /** A shot that passes the eye would be as wide as a beam, so it fades there. */
  private readonly streaky = hazeMaterial("vAmount * smoothstep(0.6, 3.5, 1.0 / gl_FragCoord.w)");

  constructor(most: number) {
    for (const [name, make] of Object.entries({ ...SOLIDS, ...HAZES })) {
      const isSolid = name in SOLIDS;
      const copies = new Copies(make(), isSolid ? this.lit : name === "streak" ? this.streaky : this.hazy, most);
      copies.mesh.castShadow = copies.mesh.receiveShadow = isSolid;
      this.copies[name as Solid | Haze] = copies;
      this.all.push(copies);
      for (const skin of isSolid ? (["ghost", "silhouette"] as const) : []) {
        const skinned = new Copies(make(), this.skins[skin], Math.min(most, MAX_SKINNED));
        skinned.mesh.renderOrder = 1;
        this.skinned[skin][name as Solid] = skinned;
        this.all.push(skinned);
      }
    }
    this.group.add(...this.all.map((it) => it.mesh));
  }

  /** The solids that `draw` adds have this skin. */
  wearing(skin: Skin | null, draw: () => void): void {
    this.skin = skin;
    draw();
    this.skin = null;
  }

  clear(): void {
    for (const copies of this.all) copies.mesh.count = 0;
  }

  /** `flash` whitens it. */
  model(model: Model, where: Matrix4, tint: Color = WHITE, flash = 0): void {
    for (const part of model) {
      if (typeof part.colour === "number") colour.copy(tint).multiplyScalar(part.colour);
      else colour.copy(part.colour);
      matrix.multiplyMatrices(where, part.matrix);
      this.copiesOf(part.shape).add(matrix, colour.lerp(WHITE, flash * 0.7), Math.max(part.glow, flash));
    }
  }

  shape(shape: Solid | Haze, at: Point, extent: Point | number, paint: Color, amount: number, rotation?: Point): void {
    this.copiesOf(shape).add(place(matrix, at, extent, rotation), paint, amount);
  }

  shapeAt(shape: Solid | Haze, where: Matrix4, paint: Color, amount: number): void {
    this.copiesOf(shape).add(where, paint, amount);
  }

  /** A shape with its foot at `from` and its top at `to`. */
  span(shape: Solid | Haze, from: Vector3, to: Vector3, width: number, paint: Color, amount: number): void {
    size.set(width, along.subVectors(to, from).length(), width);
    turn.setFromUnitVectors(UP, along.normalize());
    this.copiesOf(shape).add(matrix.compose(middle.lerpVectors(from, to, 0.5), turn, size), paint, amount);
  }

  halo(at: Point, width: number, paint: Color, opacity: number): void {
    this.copies.halo.add(matrix.compose(middle.fromArray(at), this.facing, size.setScalar(width)), paint, opacity);
  }

  upload(): void {
    for (const copies of this.all) copies.upload();
  }

  dispose(): void {
    for (const { mesh } of this.all) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
    for (const material of [this.lit, this.hazy, this.streaky, ...Object.values(this.skins)]) material.dispose();
  }

  private copiesOf(shape: Solid | Haze): Copies {
    return (this.skin && this.skinned[this.skin][shape]) ?? this.copies[shape];
  }
}

function hazeMaterial(opacity: string): Material {
  const material = new MeshBasicMaterial({
    vertexColors: true, transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true, toneMapped: false,
  });
  return withAmount(material, `diffuseColor.a *= ${opacity};`);
}

function withAmount(material: Material, use: string): Material {
  material.customProgramCacheKey = () => use;
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = shader.vertexShader.replace(
      "void main() {",
      "attribute float amount; varying float vAmount;\nvoid main() { vAmount = amount;",
    );
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", "varying float vAmount;\nvoid main() {")
      .replace("#include <opaque_fragment>", `${use}\n#include <opaque_fragment>`);
  };
  return material;
}
