import { Color, DoubleSide, type IUniform, Mesh, MeshBasicMaterial, type Plane, Vector3 } from "three";
import type { Liquid } from "@gavel/client";
import { eachTriangle, geometryOf } from "./triangles";

export const LIQUIDS: Record<Liquid, { deep: number; crest: number; opacity: number; sight: number }> = {
  water: { deep: 0x1f7fa8, crest: 0x9fe6f0, opacity: 0.66, sight: 22 },
  slime: { deep: 0x3d7a1c, crest: 0xb9ec4a, opacity: 0.88, sight: 8 },
  lava: { deep: 0xc8280a, crest: 0xffc23c, opacity: 1, sight: 3 },
};

/** Only what faces up is drawn, since a pool is often several shapes side by side. */
export function liquidMesh(liquid: Liquid, triangles: number[], cut: Plane, time: IUniform<number>): Mesh {
  const { deep, crest, opacity } = LIQUIDS[liquid];
  const tops: number[] = [];
  const normal = new Vector3();
  eachTriangle(triangles, (face) => {
    if (face.getNormal(normal).y > 0.3) tops.push(...face.a, ...face.b, ...face.c);
  });
  const material = new MeshBasicMaterial({
    color: deep, opacity, transparent: opacity < 1, depthWrite: opacity === 1, side: DoubleSide, clippingPlanes: [cut],
  });
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { time, crest: { value: new Color(crest) } });
    shader.vertexShader = shader.vertexShader.replace("void main() {", "varying vec2 vAt;\nvoid main() { vAt = position.xz;");
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", "uniform float time; uniform vec3 crest; varying vec2 vAt;\nvoid main() {")
      .replace(
        "#include <color_fragment>",
        `vec2 bent = vAt * 1.5 + sin(vAt.yx * 1.1 + time * 0.8) * 0.9 + sin(vAt.yx * 0.37 - time * 0.3) * 1.6;
        float swell = sin(bent.x) + sin(bent.y);
        diffuseColor.rgb = mix(diffuseColor.rgb * (1.0 + 0.13 * swell), crest, 0.55 - 0.55 * smoothstep(0.0, 0.35, abs(swell)));`,
      );
  };
  return new Mesh(geometryOf(tops), material);
}
