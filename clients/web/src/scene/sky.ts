import { Color, DirectionalLight, Fog, HemisphereLight, Mesh, PlaneGeometry, type Scene, ShaderMaterial, Vector3 } from "three";
import type { Liquid } from "@gavel/client";
import { LIQUIDS } from "./level/liquids";

const TO_SUN = new Vector3(-0.52, 0.68, 0.4).normalize();
const HAZE = new Color(0xe6d5c3);
const VOID = new Color(0x171c28);
/** Shadows are cast this far around the focus, in metres. */
const SHADOW_REACH = 36;

/** It is painted on a sheet that fills the screen. A box would tear whenever a corner is abreast of the eye. */
const DOME = {
  vertexShader: /* glsl */ `
    varying vec3 vWay;
    void main() {
      vec2 zoom = vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
      vWay = vec3(position.xy / zoom, -1.0) * mat3(viewMatrix);
      gl_Position = vec4(position.xy, 1.0, 1.0);
    }`,
  fragmentShader: /* glsl */ `
    uniform vec3 haze, toSun;
    uniform float time;
    varying vec3 vWay;

    float ridge(float x) { return abs(fract(x) - 0.5) * 2.0; }

    void main() {
      vec3 way = normalize(vWay);
      vec3 colour = mix(haze, vec3(0.3, 0.55, 0.85), smoothstep(-0.02, 0.3, way.y));
      colour = mix(colour, vec3(0.08, 0.24, 0.66), smoothstep(0.2, 0.95, way.y));
      colour = mix(colour, vec3(0.3, 0.42, 0.6), smoothstep(0.05, 0.8, -way.y));
      float sun = max(dot(way, toSun), 0.0);
      colour += vec3(1.0, 0.75, 0.4) * (pow(sun, 24.0) * 0.45 + smoothstep(0.9988, 0.9992, sun) * 2.0);

      vec2 at = way.xz / (max(way.y, 0.0) + 0.22) * 1.7 + vec2(time * 0.012, 0.0);
      float cloud = sin(at.x * 1.3 + sin(at.y * 1.7) * 1.2) * sin(at.y * 1.9 + sin(at.x * 0.8))
        + 0.22 * sin(at.x * 5.1 + at.y * 2.0) + 0.12 * sin(at.y * 9.3 - at.x * 4.0);
      float cover = 0.45 * smoothstep(0.5, 0.54, cloud) + 0.4 * smoothstep(0.72, 0.76, cloud);
      colour = mix(colour, vec3(1.0, 0.95, 0.9), cover * smoothstep(0.05, 0.25, way.y));

      float turn = atan(way.z, way.x) / 6.28318;
      float far = 0.02 + 0.06 * ridge(turn * 7.0) + 0.03 * ridge(turn * 17.0 + 0.3) + 0.008 * ridge(turn * 53.0);
      float near = 0.035 * ridge(turn * 5.0 + 0.4) + 0.022 * ridge(turn * 23.0);
      float lift = smoothstep(-0.06, 0.07, way.y);
      colour = mix(colour, vec3(0.36, 0.44, 0.62), lift * smoothstep(0.0, 0.002, far - way.y));
      colour = mix(colour, vec3(0.2, 0.32, 0.42), lift * smoothstep(0.0, 0.002, near - way.y));
      gl_FragColor = vec4(colour, 1.0);
      #include <colorspace_fragment>
    }`,
};

/** Lights a scene as the afternoon sun does, and returns that sun. */
export function addDaylight(scene: Scene): DirectionalLight {
  const sun = new DirectionalLight(0xffe9c4, 2.25);
  sun.position.copy(TO_SUN);
  scene.add(sun, sun.target, new HemisphereLight(0xd2deff, 0xdcccc0, 2.35));
  return sun;
}

/** The sky, the haze, and the sun with its shadows. */
export class Sky {
  private readonly sun: DirectionalLight;
  private readonly fog = new Fog(HAZE);
  private readonly time = { value: 0 };
  private readonly dome = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({
      ...DOME,
      uniforms: { haze: { value: HAZE }, toSun: { value: TO_SUN }, time: this.time },
      depthWrite: false,
    }),
  );

  constructor(scene: Scene, private readonly shadowMap: number) {
    this.sun = addDaylight(scene);
    this.sun.castShadow = true;
    const { shadow } = this.sun;
    shadow.mapSize.setScalar(shadowMap);
    shadow.normalBias = (SHADOW_REACH * 3.4) / shadowMap;
    shadow.bias = -0.0003;
    Object.assign(shadow.camera, { left: -SHADOW_REACH, right: SHADOW_REACH, top: SHADOW_REACH, bottom: -SHADOW_REACH, far: 200 });
    this.dome.frustumCulled = false;
    // After all that is opaque, so that only what shows is shaded.
    this.dome.renderOrder = 1;
    scene.add(this.dome);
    scene.fog = this.fog;
    scene.background = this.fog.color;
  }

  update(time: number, focus: Vector3, fromAbove: boolean, inside: Liquid | null): void {
    this.time.value = time;
    this.dome.visible = !fromAbove && !inside;
    this.fog.color.set(inside ? LIQUIDS[inside].deep : fromAbove ? VOID : HAZE);
    this.fog.near = inside ? -2 : fromAbove ? 200 : 12;
    this.fog.far = inside ? LIQUIDS[inside].sight : fromAbove ? 900 : 190;

    // It moves by whole texels, or the edges of shadows would crawl.
    const { quaternion } = this.sun.shadow.camera;
    const texel = (SHADOW_REACH * 2) / this.shadowMap;
    const centre = this.sun.target.position.copy(focus).applyQuaternion(quaternion.clone().invert());
    centre.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(quaternion);
    this.sun.position.copy(centre).addScaledVector(TO_SUN, 110);
  }

  dispose(): void {
    this.sun.dispose();
    this.dome.geometry.dispose();
    this.dome.material.dispose();
  }
}
