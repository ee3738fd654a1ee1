/** How each kind of entity looks on the map. */

/** @import { Entity } from "./api.js" */
import { ENEMY, teamColour } from "./format.js";

const TURN = 2 * Math.PI;
const INK = "#0a0d13";
const BODY = 6;

/** @type {Record<string, string | undefined>} */
const COLOURS = {
  pickup: "#5fd08a",
  weapon: "#f0b44c",
  projectile: "#fff3c4",
  area: "#ff8a50",
  object: "#b59a78",
};

/**
 * Its entry in the legend.
 * @param {Entity} entity
 * @param {string[]} teams
 * @returns {[label: string, colour: string]}
 */
export function look({ kind, player, team }, teams) {
  if (kind !== "character") return [kind, COLOURS[kind] ?? "#b07cf0"];
  return player === null ? ["enemy", ENEMY] : [team ?? "player", teamColour(team, teams)];
}

/**
 * Draws at the origin.
 * @param {CanvasRenderingContext2D} pen
 * @param {Entity} entity
 * @param {string} colour
 * @param {number} scale Pixels a metre.
 */
export function drawThing(pen, { kind, radius }, colour, scale) {
  pen.fillStyle = colour;
  pen.strokeStyle = radius === null ? INK : colour;
  pen.beginPath();
  if (radius !== null) {
    pen.fillStyle = `${colour}38`;
    pen.arc(0, 0, radius * scale, 0, TURN);
  } else if (kind === "projectile") {
    pen.arc(0, 0, 2.5, 0, TURN);
  } else {
    if (kind === "pickup") pen.rotate(TURN / 8);
    pen.rect(-3, -3, 6, 6);
  }
  pen.fill();
  pen.stroke();
}

/**
 * Draws at the origin: a body that points where it looks, under its health and its label.
 * @param {CanvasRenderingContext2D} pen
 * @param {Entity} entity
 * @param {string} colour
 * @param {string} label
 * @param {boolean} isChosen
 */
export function drawCharacter(pen, { yaw, health, max_health: most }, colour, label, isChosen) {
  pen.lineWidth = 1.5;
  if (isChosen) {
    pen.strokeStyle = "#f0b44c";
    pen.beginPath();
    pen.arc(0, 0, BODY + 8, 0, TURN);
    pen.stroke();
  }
  const isDead = health === 0 && most > 0;
  const ahead = -yaw - TURN / 4;
  pen.globalAlpha = isDead ? 0.35 : 1;
  pen.fillStyle = colour;
  pen.strokeStyle = isDead ? INK : "#fff";
  pen.beginPath();
  pen.arc(0, 0, BODY, ahead + 1, ahead - 1 + TURN);
  if (!isDead) pen.lineTo(Math.cos(ahead) * BODY * 1.9, Math.sin(ahead) * BODY * 1.9);
  pen.closePath();
  pen.fill();
  pen.stroke();
  if (health > 0 && health < most) {
    pen.fillStyle = INK;
    pen.fillRect(-11, 11, 22, 4);
    pen.fillStyle = health < most / 3 ? "#ef5350" : "#5fd08a";
    pen.fillRect(-10, 12, (20 * health) / most, 2);
  }
  pen.textAlign = "center";
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = INK;
  pen.fillStyle = "#e8ecf4";
  pen.strokeText(label, 0, -17);
  pen.fillText(label, 0, -17);
}
