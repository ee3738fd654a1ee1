/** The live map. East is right, and -z is up. */

/** @import { Entity, Level, Player, Point } from "./api.js" */
import { find, freshPen, make, part, swatch } from "./dom.js";
import { paintGround } from "./ground.js";
import { drawCharacter, drawThing, look } from "./marks.js";
import { playerPath } from "./players.js";

const MAX_ZOOM = 12;
/** Pixels: how near a click must be, and how far a press moves before it is a drag. */
const REACH = 16;
const SLIP = 4;
/** In a larger crowd only the chosen character is named. */
const MAX_LABELS = 24;

export class LiveMap {
  #canvas = find("map", HTMLCanvasElement);
  /** @type {(ReturnType<typeof paintGround> & { level: Level }) | null} */
  #ground = null;
  /** @type {Entity[]} */
  #entities = [];
  /** @type {string[]} */
  #teams = [];
  /** @type {Map<number | null, string>} */
  #names = new Map();
  #chosen = "";
  /** The middle of the view, in metres. */
  #view = { x: 0, z: 0, zoom: 1 };
  #dragged = 0;

  /**
   * @param {(path: string) => void} onChoose
   * @param {AbortSignal} signal
   */
  constructor(onChoose, signal) {
    /** @type {<K extends keyof HTMLElementEventMap>(type: K, act: (event: HTMLElementEventMap[K]) => void) => void} */
    const on = (type, act) => {
      this.#canvas.addEventListener(type, act, { signal, passive: false });
    };
    on("pointerdown", () => (this.#dragged = 0));
    on("pointermove", (event) => {
      this.#canvas.style.cursor = this.#under(event) ? "pointer" : "grab";
      if (event.buttons) this.#drag(event.movementX, event.movementY);
    });
    on("click", (event) => {
      const entity = this.#dragged < SLIP && this.#under(event);
      if (entity) onChoose(pathOf(entity));
    });
    on("dblclick", () => {
      this.#fit();
    });
    on("wheel", (event) => {
      event.preventDefault();
      this.#zoom(event);
    });
    part("map-note").textContent = "drawing the level…";
    this.#draw();
  }

  /** @param {Level} level */
  load(level) {
    this.#ground = { ...paintGround(level), level };
    part("map-note").textContent = "lighter is higher · scroll to zoom, drag to pan, double-click to fit";
    this.#fit();
  }

  /** @param {Player[]} players */
  name(players) {
    this.#names = new Map(players.map(({ id, name }) => [id, name]));
  }

  /** @param {string} path */
  choose(path) {
    this.#chosen = path;
  }

  /**
   * @param {Entity[]} entities
   * @param {string[]} teams
   */
  show(entities, teams) {
    [this.#entities, this.#teams] = [entities, teams];
    const lasting = entities.filter(({ kind }) => kind !== "projectile");
    const looks = [...new Map(lasting.map((it) => look(it, teams)))].sort();
    const items = looks.map(([label, colour]) => make("li", "", swatch(colour), label));
    part("map-legend").replaceChildren(...items);
    this.#draw();
  }

  /** Pixels a metre. */
  #scale() {
    const { width = 1, depth = 1 } = this.#ground ?? {};
    const { clientWidth, clientHeight } = this.#canvas;
    return Math.min(clientWidth / width, clientHeight / depth) * this.#view.zoom;
  }

  /**
   * @param {Point} point
   * @returns {[number, number]}
   */
  #pixel([x, , z]) {
    const [scale, { clientWidth, clientHeight }] = [this.#scale(), this.#canvas];
    return [clientWidth / 2 + (x - this.#view.x) * scale, clientHeight / 2 + (z - this.#view.z) * scale];
  }

  /** @param {MouseEvent} event */
  #under({ offsetX, offsetY }) {
    const distance = (/** @type {Entity} */ entity) => {
      const [x, y] = this.#pixel(entity.position);
      return Math.hypot(x - offsetX, y - offsetY);
    };
    const bodies = this.#entities.filter(({ kind }) => kind === "character" || kind === "object");
    return bodies.filter((it) => distance(it) < REACH).sort((a, b) => distance(a) - distance(b))[0];
  }

  #fit() {
    this.#view = { x: this.#ground?.x ?? 0, z: this.#ground?.z ?? 0, zoom: 1 };
    this.#draw();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #drag(right, down) {
    this.#dragged += Math.hypot(right, down);
    this.#view.x -= right / this.#scale();
    this.#view.z -= down / this.#scale();
    this.#draw();
  }

  /**
   * What is under the pointer stays there.
   * @param {WheelEvent} event
   */
  #zoom({ deltaY, offsetX, offsetY }) {
    const [view, before] = [this.#view, this.#scale()];
    view.zoom = Math.min(Math.max(view.zoom * Math.exp(-deltaY / 500), 0.5), MAX_ZOOM);
    const shift = 1 / before - 1 / this.#scale();
    view.x += (offsetX - this.#canvas.clientWidth / 2) * shift;
    view.z += (offsetY - this.#canvas.clientHeight / 2) * shift;
    this.#draw();
  }

  #draw() {
    const [{ pen }, scale] = [freshPen(this.#canvas), this.#scale()];
    if (!this.#ground) return;
    const { picture, level, width, depth } = this.#ground;
    const corner = this.#pixel([level.origin[0], 0, level.origin[1]]);
    const cell = level.cell * scale;
    pen.imageSmoothingEnabled = cell < 3;
    pen.drawImage(picture, ...corner, picture.width * cell, picture.height * cell);
    for (const { min, max, hurts } of level.props) {
      // One that spans the level, such as the pit under it, says nothing as an outline.
      if ((max[0] - min[0]) * (max[2] - min[2]) > (width * depth) / 2) continue;
      pen.strokeStyle = hurts ? "#ef535070" : "#c8d2e660";
      pen.strokeRect(...this.#pixel(min), (max[0] - min[0]) * scale, (max[2] - min[2]) * scale);
    }

    const characters = this.#entities.filter(({ kind }) => kind === "character");
    const things = this.#entities.filter(({ kind }) => kind !== "character");
    for (const entity of [...things, ...characters]) {
      const [, colour] = look(entity, this.#teams);
      const isChosen = pathOf(entity) === this.#chosen;
      const isNamed = isChosen || (entity.player !== null && this.#names.size <= MAX_LABELS);
      const label = isNamed ? (this.#names.get(entity.player) ?? entity.name) : "";
      pen.save();
      pen.translate(...this.#pixel(entity.position));
      if (entity.kind === "character") drawCharacter(pen, entity, colour, label, isChosen);
      else drawThing(pen, entity, colour, scale);
      pen.restore();
    }
  }
}

/**
 * A player is followed from life to life.
 * @param {Entity} entity
 */
function pathOf({ id, player }) {
  return player === null ? `/entities/${String(id)}` : playerPath(player);
}
