import type { Plan } from "@gavel/client";

/** Along the level's longer side. */
const PIXELS = 1024;
const WALL = "#8794ad";

/** Floors are lighter the higher they are, and what stands at chest height is lightest. */
export function paint(canvas: HTMLCanvasElement, { min, max, floors, solids, sheets }: Plan): void {
  const [width, depth] = [max[0] - min[0], max[1] - min[1]];
  const scale = PIXELS / Math.max(width, depth);
  canvas.width = Math.ceil(width * scale);
  canvas.height = Math.ceil(depth * scale);
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.setTransform(scale, 0, 0, scale, -min[0] * scale, -min[1] * scale);
  pen.lineJoin = "round";
  pen.lineWidth = 1.5 / scale;
  const trace = (points: [number, number][]) => {
    points.forEach(([x, z], index) => (index === 0 ? pen.moveTo(x, z) : pen.lineTo(x, z)));
    pen.closePath();
  };

  for (const { corners, height } of floors) {
    const lightness = Math.max(9, 21 + height * (height > 0 ? 13 : 2.5));
    // The outline covers the seam between two triangles.
    pen.fillStyle = pen.strokeStyle = `hsl(220 22% ${lightness}%)`;
    pen.beginPath();
    trace(corners);
    pen.fill();
    pen.stroke();
  }

  // In a fan from one point to every edge, all but the solids' insides cancels out.
  pen.fillStyle = pen.strokeStyle = WALL;
  pen.beginPath();
  for (const [from, to] of solids) trace([min, from, to]);
  pen.fill("nonzero");
  pen.lineWidth = 3 / scale;
  pen.beginPath();
  for (const line of [...solids, ...sheets]) trace(line);
  pen.stroke();
}
