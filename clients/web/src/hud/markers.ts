import type { WidgetView } from "@gavel/client";

import { el, moveTo, setOptional, setTeam, setText, show } from "../dom";
import type { HudHost } from "./host";
import { Icon, isIconName } from "./icons";
import { Rows } from "./lists";

const LIFT_METRES = 2.3;
/** An `icon` of so few letters is shown as it is written, as a site's "A" is. */
const MOST_LETTERS = 2;

/** The mode's markers. One that is out of view waits at the edge of the screen, on its side. */
export function markers(host: HudHost): Rows<WidgetView> {
  return new Rows<WidgetView>(el("div", "layer markers"), () => {
    const [picture, letters] = [new Icon(), el("b")];
    const [label, distance] = [el("bdi", "marker-label clip"), el("span", "marker-distance")];
    const pin = el("span", "", picture.node);
    const node = el("div", "marker", el("span", "marker-pin", pin, letters), label, distance);
    return {
      node,
      draw({ marker, label: { text }, icon, team }) {
        const hasWords = text.text !== "" || marker?.goal != null;
        show(node, marker !== null && hasWords && !marker.is_carried);
        if (!marker) return;
        const [x, y, z] = marker.position;
        moveTo(node, host.pointTo([x, y + LIFT_METRES, z]));
        const isLettered = icon !== null && icon.length <= MOST_LETTERS;
        picture.draw(isIconName(icon) ? icon : "target");
        show(pin, !isLettered);
        setOptional(letters, isLettered ? icon : null);
        setText(label, text.text);
        setOptional(distance, marker.distance === null ? null : `${Math.round(marker.distance)} m`);
        setTeam(node, team);
      },
    };
  });
}
