import { JoinError, bindControls, join } from "@gavel/client";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const say = (id: string, text: string): void => void (document.getElementById(id)!.textContent = text);
const query = new URLSearchParams(location.search);
const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector("canvas")!, antialias: true });
const [scene, camera, level] = [new THREE.Scene(), new THREE.PerspectiveCamera(70, 1, 0.1, 400), new THREE.Mesh()];
const sun = new THREE.DirectionalLight("#fff1d6", 2);
sun.position.set(3, 6, 2);
[scene.background, scene.fog] = [new THREE.Color("#9fd0f0"), new THREE.Fog("#9fd0f0", 30, 160)];
scene.add(level, sun, new THREE.HemisphereLight("#dcefff", "#7a6a55", 1.8));

const art = new Map<string, THREE.Object3D>();
for (const name of ["character", "beast", "turret", "flag", "projectile", "crate"]) {
  art.set(name, (await new GLTFLoader().loadAsync(`models/${name}.glb`)).scene);
}
const tiles = new THREE.TextureLoader().load("models/tiles.png");
Object.assign(tiles, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, anisotropy: 4 });
level.material = new THREE.MeshLambertMaterial({ map: tiles, color: "#d9b98a", side: THREE.DoubleSide });
const paint = new Map(Object.entries({ red: "#e0443e", blue: "#2f7fe0" }).map(([team, color]) => [team, new THREE.MeshLambertMaterial({ color })]));

const room = await join(query.get("server") ?? location.origin, { name: query.get("name") ?? "Tin" }).catch((error: unknown) => {
  say("status", error instanceof JoinError ? error.sentence : String(error));
  throw error;
});
bindControls(room, renderer.domElement);
addEventListener("pagehide", () => room.leave());

room.on("game", () => {
  const { solids, sheets } = room.triangles();
  const corners = new THREE.Float32BufferAttribute([...solids, ...sheets], 3);
  level.geometry.dispose();
  level.geometry = new THREE.BufferGeometry().setAttribute("position", corners);
  level.geometry.computeVertexNormals();
  // Floors take their tiles from above, and walls from the side.
  const isFloor = (i: number): boolean => Math.abs(level.geometry.getAttribute("normal").getY(i)) > 0.5;
  const uv = Array.from({ length: corners.count }, (_, i) => (isFloor(i) ? [corners.getX(i), corners.getZ(i)] : [corners.getX(i) + corners.getZ(i), corners.getY(i)]));
  level.geometry.setAttribute("uv", new THREE.Float32BufferAttribute(uv.flat().map((it) => it / 3), 2));
});

const models = new Map<number, THREE.Object3D>();
room.on("enter", ({ id, kind, meta, definition, team }) => {
  const name = [meta.shape, definition, kind].find((it) => typeof it === "string" && art.has(it)) as string | undefined;
  const model = art.get(name ?? "crate")!.clone();
  const painted = model.getObjectByName("team");
  if (painted instanceof THREE.Mesh && team && paint.has(team)) painted.material = paint.get(team);
  models.set(id, model);
  if (kind !== "area") scene.add(model);
});
room.on("leave", ({ id }) => {
  models.get(id)?.removeFromParent();
  models.delete(id);
});

let fading = 0;
room.on("refusal", ([reason]) => {
  say("refusal", reason?.sentence ?? "");
  clearTimeout(fading);
  fading = window.setTimeout(() => say("refusal", ""), 3000);
});
room.on("close", ({ sentence }) => say("status", sentence));

room.on("frame", ({ entities, camera: view, hud }) => {
  for (const { id, position, yaw, stance } of entities.values()) {
    const model = models.get(id)!;
    model.position.fromArray(position);
    model.rotation.set(stance === "dead" ? Math.PI / 2 : 0, yaw, 0, "YXZ");
    model.visible = !(view.mode === "first_person" && view.entity === id);
  }
  camera.position.fromArray(view.position);
  camera.rotation.set(view.pitch, view.yaw, 0, "YXZ");
  if (renderer.domElement.width !== innerWidth || renderer.domElement.height !== innerHeight) renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
  renderer.render(scene, camera);
  const score = hud.standing.sides.map((it) => `${it.name} ${it.points}`).join(" · ");
  const life = hud.respawn ? "Press Enter to respawn" : `${room.me?.health ?? 0} health`;
  say("status", `${score}\n${room.status === "playing" ? life : `Connection: ${room.status}`}`);
});
