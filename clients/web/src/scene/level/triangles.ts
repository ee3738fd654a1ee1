/** Lists of triangles, with nine numbers for each. */

import { BufferGeometry, Float32BufferAttribute, Ray, Triangle, Vector3 } from "three";

export function geometryOf(triangles: number[]): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute("position", new Float32BufferAttribute(triangles, 3));
  geometry.computeVertexNormals();
  return geometry;
}

/** `visit` gets one object each time, filled anew. */
export function eachTriangle(triangles: number[], visit: (face: Triangle) => void): void {
  const face = new Triangle();
  for (let at = 0; at < triangles.length; at += 9) {
    face.a.fromArray(triangles, at);
    face.b.fromArray(triangles, at + 3);
    face.c.fromArray(triangles, at + 6);
    visit(face);
  }
}

/** Keeps the camera out of walls, and finds the ceiling. */
export class Obstacles {
  /** The lowest and the highest corner of the box around each triangle. */
  private readonly boxes: Float32Array;
  private readonly face = new Triangle();
  private readonly ray = new Ray();
  private readonly hit = new Vector3();

  constructor(private readonly triangles: number[]) {
    this.boxes = new Float32Array((triangles.length / 9) * 6);
    let at = 0;
    eachTriangle(triangles, ({ a, b, c }) => {
      this.hit.copy(a).min(b).min(c).toArray(this.boxes, at);
      this.hit.copy(a).max(b).max(c).toArray(this.boxes, at + 3);
      at += 6;
    });
  }

  /** How far it is to the first surface, up to `most`. */
  distance(from: Vector3, direction: Vector3, most: number): number {
    const { boxes, face, triangles, hit } = this;
    const to = this.ray.set(from, direction).at(most, new Vector3());
    const [low, high] = [from.clone().min(to), from.clone().max(to)];
    let nearest = most;
    for (let at = 0; at < boxes.length; at += 6) {
      if (boxes[at]! > high.x || boxes[at + 3]! < low.x || boxes[at + 2]! > high.z || boxes[at + 5]! < low.z) continue;
      if (boxes[at + 1]! > high.y || boxes[at + 4]! < low.y) continue;
      const first = at * 1.5;
      face.a.fromArray(triangles, first);
      face.b.fromArray(triangles, first + 3);
      face.c.fromArray(triangles, first + 6);
      if (this.ray.intersectTriangle(face.a, face.b, face.c, false, hit)) nearest = Math.min(nearest, hit.distanceTo(from));
    }
    return nearest;
  }
}
