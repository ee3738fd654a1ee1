/** The materials of the level and of props. Their patterns come from position alone, so need no texture. */

import { type Box3, Color, DoubleSide, FrontSide, type IUniform, MeshLambertMaterial, type Plane, Vector4 } from "three";
import type { LightVolume } from "./light-volume";

/** What all the surfaces of one level share. */
export interface Shading {
  volume: LightVolume;
  cut: Plane;
}

const COMMON = /* glsl */ `
  uniform highp sampler3D volume;
  uniform vec3 volumeOrigin, volumeSize;
  uniform float volumeCell;
  varying vec3 vLocal, vLocalNormal, vWorld, vWorldNormal;

  float hash(vec2 p) { return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453); }
  vec3 rgb(float r, float g, float b) { return pow(vec3(r, g, b) / 255.0, vec3(2.2)); }

  // The brightness of tiles of this size: each a little unlike the next, with seams that fade when far.
  float tiles(vec2 at, vec2 size, float stagger, float variety) {
    vec2 blur = fwidth(at) + 1e-4;
    vec2 grid = at / size + 0.003;
    grid.x += stagger * floor(grid.y);
    vec2 inset = (0.5 - abs(fract(grid) - 0.5)) * size;
    vec2 seam = (1.0 - smoothstep(0.018 - blur, 0.018 + blur, inset)) * min(vec2(1.0), 0.035 / blur);
    float near = 1.0 - smoothstep(0.1, 0.6, max(blur.x, blur.y));
    float bevel = (1.0 - smoothstep(0.03, 0.09, min(inset.x, inset.y))) * 0.09;
    return (1.0 + ((hash(floor(grid)) - 0.5) * variety + bevel) * near) * (1.0 - 0.42 * max(seam.x, seam.y));
  }

  vec2 onWall(vec3 at, vec3 n) { return vec2(abs(n.x) > abs(n.z) + 0.01 ? at.z : at.x, at.y); }
`;

const LEVEL = /* glsl */ `
  vec3 pattern(vec3 at, vec3 n) {
    float region = sin(at.x * 0.06 + 0.6) * 0.5 + sin(at.z * 0.075) * 0.5;
    if (n.y > 0.55) {
      // Each storey has its own floor.
      float storey = mod(at.y / 2.5, 4.0);
      vec3 paint = mix(rgb(205., 184., 148.), rgb(198., 140., 112.), smoothstep(0.05, 0.95, storey));
      paint = mix(paint, rgb(150., 176., 138.), smoothstep(1.05, 1.95, storey));
      paint = mix(paint, rgb(176., 170., 186.), smoothstep(2.05, 2.95, storey));
      paint = mix(paint, rgb(205., 184., 148.), smoothstep(3.05, 3.95, storey));
      vec2 slab = floor(at.xz / 2.0 + 0.003);
      paint *= mix(vec3(1.0), vec3(0.8, 0.82, 0.86), step(0.86, hash(slab + 7.0)));
      return paint * tiles(at.xz, vec2(n.y > 0.98 ? 2.0 : 1.0), 0.0, 0.16);
    }
    if (n.y < -0.55) return rgb(165., 168., 182.) * tiles(at.xz, vec2(3.0, 1.0), 0.0, 0.1);
    vec3 paint = mix(rgb(152., 158., 178.), rgb(146., 172., 172.), smoothstep(-0.6, 0.6, region));
    // Some courses are of another stone.
    float course = mod(floor(at.y / 0.625 + 0.003), 8.0);
    paint = mix(paint, rgb(222., 208., 180.), float(course == 3.0));
    paint = mix(paint, paint * vec3(0.62, 0.64, 0.72), float(course == 0.0));
    return paint * tiles(onWall(at, n), vec2(1.5, 0.625), 0.5, 0.22);
  }
`;

const PROP = /* glsl */ `
  uniform vec3 low, high, panel, frame;
  uniform vec4 coat;
  uniform float travel;

  vec3 pattern(vec3 at, vec3 n) {
    vec3 inset = min(at - low, high - at) + step(0.7, abs(n)) * 9.0;
    vec3 rim = step(inset, min(vec3(0.08), (high - low) * 0.16));
    vec2 across = abs(n.y) > 0.55 ? at.xz + vec2(0.0, travel) : onWall(at, n);
    vec3 paint = panel * tiles(across, vec2(4.0, 0.4), 0.0, 0.2);
    paint = mix(paint, coat.rgb, coat.a * step(0.5, fract((across.x + across.y) * 1.5)));
    return mix(paint, frame, max(rim.x, max(rim.y, rim.z)));
  }
`;

const PAINT = /* glsl */ `
  float side = gl_FrontFacing ? 1.0 : -1.0;
  vec3 outward = normalize(vWorldNormal) * side;
  diffuseColor.rgb = pattern(vLocal, normalize(vLocalNormal) * side);
`;

// Walls that face different ways differ even in the shade, so that corners show.
const LIGHT = /* glsl */ `
  vec4 soft = texture(volume, (vWorld + outward * volumeCell * 2.2 - volumeOrigin) / volumeSize);
  float open = 1.0 - 0.55 * smoothstep(0.04, 0.5, soft.a);
  reflectedLight.indirectDiffuse *= open * (1.0 + 0.16 * outward.x - 0.07 * outward.z);
  reflectedLight.indirectDiffuse += diffuseColor.rgb * soft.rgb * open;
  reflectedLight.directDiffuse *= 0.5 + 0.5 * open;
`;

function patterned({ volume, cut }: Shading, pattern: string, uniforms: Record<string, IUniform>): MeshLambertMaterial {
  const material = new MeshLambertMaterial({ clippingPlanes: [cut] });
  material.customProgramCacheKey = () => pattern;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms, {
      volume: { value: volume.texture },
      volumeOrigin: { value: volume.origin },
      volumeSize: { value: volume.size },
      volumeCell: { value: volume.cell },
    });
    shader.vertexShader = shader.vertexShader.replace(
      "void main() {",
      `varying vec3 vLocal, vLocalNormal, vWorld, vWorldNormal;
      void main() {
        vLocal = position;
        vLocalNormal = normal;
        vWorld = (modelMatrix * vec4(position, 1.0)).xyz;
        vWorldNormal = mat3(modelMatrix) * normal;`,
    );
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", `${COMMON}${pattern}\nvoid main() {`)
      .replace("#include <color_fragment>", PAINT)
      .replace("#include <aomap_fragment>", LIGHT);
  };
  return material;
}

export function levelSurface(shading: Shading, twoSided: boolean): MeshLambertMaterial {
  const material = patterned(shading, LEVEL, {});
  material.side = twoSided ? DoubleSide : FrontSide;
  material.shadowSide = DoubleSide;
  return material;
}

/** Panels in a frame, which a prop's cues can stripe and move. */
export class PropSurface {
  readonly material: MeshLambertMaterial;
  private readonly stripes = { value: new Vector4() };
  private readonly travel = { value: 0 };

  constructor(shading: Shading, box: Box3, panel: number, frame: number) {
    this.material = patterned(shading, PROP, {
      low: { value: box.min },
      high: { value: box.max },
      panel: { value: new Color(panel) },
      frame: { value: new Color(frame) },
      coat: this.stripes,
      travel: this.travel,
    });
  }

  coat({ r, g, b }: Color, opacity: number): void {
    this.stripes.value.set(r, g, b, opacity);
  }

  scroll(metres: number): void {
    this.travel.value = (this.travel.value + metres) % 400;
  }
}
