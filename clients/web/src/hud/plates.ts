import type { Plate } from "#wasm";

import { el, meter, moveTo, setColour, setShare, setText, show } from "./dom";
import type { HudHost } from "./host";
import { Rows } from "./lists";

const FAR_METRES = 20;

/** Names and health over other characters' heads. */
export function plates(host: HudHost): Rows<Plate> {
  return new Rows<Plate>(el("div", "layer plates"), () => {
    const name = el("bdi", "plate-name clip");
    const node = el("div", "plate", name, meter());
    return {
      node,
      draw(plate) {
        const point = host.project(plate.at);
        show(node, point !== null);
        if (!point) return;
        moveTo(node, point);
        setText(name, plate.name);
        setColour(node, plate.colour);
        setShare(node, plate.health);
        node.classList.toggle("is-ally", plate.ally);
        node.classList.toggle("is-far", plate.distance > FAR_METRES);
      },
    };
  });
}
