import type { Plate } from "@gavel/client";

import { el, meter, moveTo, setTeam, setShare, setText, show } from "../dom";
import type { HudHost } from "./host";
import { Rows } from "./lists";

const FAR_METRES = 20;

/** Names and health over other characters and plain entities. */
export function plates(host: HudHost): Rows<Plate> {
  return new Rows<Plate>(el("div", "layer plates"), () => {
    const name = el("bdi", "plate-name clip");
    const health = meter();
    const node = el("div", "plate", name, health);
    return {
      node,
      draw(plate) {
        const point = host.project(plate.at);
        show(node, point !== null);
        if (!point) return;
        moveTo(node, point);
        setText(name, plate.name);
        setTeam(node, plate.team);
        show(health, plate.health !== null);
        setShare(node, plate.health ?? 0);
        node.classList.toggle("is-ally", plate.ally);
        node.classList.toggle("is-far", plate.distance > FAR_METRES);
      },
    };
  });
}
