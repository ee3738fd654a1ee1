// Just enough of PNG and of binary glTF for make-models.js.
import { crc32, deflateSync } from "node:zlib";

/**
 * Its centre and its size, in metres.
 * @typedef {[number, number, number, number, number, number]} Box
 */

/** @type {(...numbers: number[]) => Buffer} */
const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

/** @type {(bytes: Buffer, filler: number) => Buffer} */
const padded = (bytes, filler) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);

/**
 * A grey square, with each pixel's shade from 0 to 255.
 * @type {(size: number, shade: (x: number, y: number) => number) => Buffer}
 */
export const png = (size, shade) => {
  /** @type {(name: string, data: Buffer) => Buffer} */
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([words(data.length).swap32(), body, words(crc32(body)).swap32()]);
  };
  const rows = Array.from({ length: size }, (_, y) => [0, ...Array.from({ length: size }, (_, x) => shade(x, y))]);
  const header = Buffer.concat([words(size, size).swap32(), Buffer.of(8, 0, 0, 0, 0)]);
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(Buffer.from(rows.flat()))), chunk("IEND", Buffer.of())];
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
};

/** A face's two triangles, as places in its texture. */
const QUAD = /** @type {const} */ ([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]);

/** @type {(box: Box) => number[][]} */
const cornersOf = (box) =>
  [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((side) =>
      QUAD.map(([u, v]) => {
        const offsets = [side / 2, (u - 0.5) * side, v - 0.5];
        return [0, 1, 2].map((it) => Math.fround((box[it] ?? 0) + (offsets[(it - axis + 3) % 3] ?? 0) * (box[it + 3] ?? 0)));
      }),
    ),
  );

/**
 * One node for each part, which is named after its material. `texture` is a PNG.
 * @type {(parts: Record<string, Box[]>, materials: Record<string, object>, texture: Buffer) => Buffer}
 */
export const glb = (parts, materials, texture) => {
  const views = [texture];
  /** @type {object[]} */
  const accessors = [];
  /** @type {(type: string, points: readonly (readonly number[])[]) => number} */
  const accessor = (type, points) => {
    const [min, max] = [Math.min, Math.max].map((end) => points[0]?.map((_, axis) => end(...points.map((it) => it[axis] ?? 0))));
    const bufferView = views.push(Buffer.from(Float32Array.from(points.flat()).buffer)) - 1;
    return accessors.push({ bufferView, type, componentType: 5126, count: points.length, min, max }) - 1;
  };
  const meshes = Object.entries(parts).map(([name, boxes]) => {
    const corners = boxes.flatMap(cornersOf);
    const attributes = { POSITION: accessor("VEC3", corners), TEXCOORD_0: accessor("VEC2", corners.map((_, it) => QUAD[it % 6] ?? [])) };
    return { primitives: [{ attributes, material: Object.keys(materials).indexOf(name) }] };
  });
  /** @type {(count: number) => Buffer} */
  const firstViews = (count) => Buffer.concat(views.slice(0, count).map((it) => padded(it, 0)));
  const binary = firstViews(views.length);
  const document = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: meshes.map((_, it) => it) }],
    nodes: Object.keys(parts).map((name, mesh) => ({ name, mesh })),
    meshes,
    materials: Object.values(materials),
    textures: [{ source: 0 }],
    images: [{ bufferView: 0, mimeType: "image/png" }],
    accessors,
    bufferViews: views.map((it, place) => ({ buffer: 0, byteOffset: firstViews(place).length, byteLength: it.length })),
    buffers: [{ byteLength: binary.length }],
  };
  const json = padded(Buffer.from(JSON.stringify(document)), 0x20);
  const body = Buffer.concat([words(json.length), Buffer.from("JSON"), json, words(binary.length), Buffer.from("BIN\0"), binary]);
  return Buffer.concat([Buffer.from("glTF"), words(2, 12 + body.length), body]);
};
