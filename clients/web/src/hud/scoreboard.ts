import type { ScoreGroup, ScoreRow } from "@gavel/client";

import { el, setTeam, setOptional, setText, show } from "../dom";
import type { HudHost } from "./host";
import { type Row, Rows, textRows } from "./lists";

const REFRESH_SECONDS = 0.25;
/** So many of a group fit on the screen. The player's own row is always among them. */
const MOST_ROWS = 10;
const COLUMNS = { points: "Pts", kills: "K", deaths: "D", assists: "A" } as const;
const FIGURES = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];

export class ScoreboardPanel {
  private readonly groups = new Rows(el("div", "score-groups"), group);
  private readonly spectators = el("div", "score-note clip");
  readonly node = el("div", "scoreboard panel", this.groups.node, this.spectators);
  private wait = 0;

  constructor(private readonly host: HudHost) {}

  draw(open: boolean, dt: number): void {
    show(this.node, open);
    this.wait = open ? this.wait - dt : 0;
    if (!open || this.wait > 0) return;
    this.wait = REFRESH_SECONDS;
    const { columns, groups, spectators } = this.host.scoreboard();
    this.groups.draw(groups.map((group) => ({ ...group, columns })));
    const names = spectators.map((name) => `\u2068${name}\u2069`).join(", ");
    setOptional(this.spectators, names && `Watching: ${names}`);
  }
}

function group(): Row<ScoreGroup & { columns: string[] }> {
  const [name, points] = [el("span", "clip"), el("b")];
  const headings = FIGURES.map((figure) => el("span", "eyebrow", COLUMNS[figure]));
  const added = textRows(el("span", "score-added"), "span", "eyebrow clip");
  const head = el("div", "score-head", el("span", "score-side", name, points), added.node, ...headings);
  const [rows, more] = [new Rows(el("div"), row), el("div", "score-note")];
  const node = el("div", "score-group", head, rows.node, more);
  return {
    node,
    draw({ side, columns, rows: all }) {
      added.draw(columns);
      setText(name, side?.name ?? "Players");
      setOptional(points, side?.points);
      setTeam(node, side?.team ?? null);
      const leaders = MOST_ROWS - (all.findIndex((it) => it.me) >= MOST_ROWS ? 1 : 0);
      rows.draw(all.filter((it, place) => it.me || place < leaders));
      setOptional(more, all.length > MOST_ROWS ? `and ${all.length - MOST_ROWS} more` : null);
    },
  };
}

function row(): Row<ScoreRow> {
  const [name, tag] = [el("bdi", "score-name clip"), el("span", "tag")];
  const role = el("span", "score-class clip");
  const cells = FIGURES.map((figure) => [figure, el("span", `score-${figure}`)] as const);
  const who = el("span", "score-who", name, tag, role);
  const added = textRows(el("span", "score-added"), "span", "clip");
  const node = el("div", "score-row", who, added.node, ...cells.map(([, cell]) => cell));
  return {
    node,
    draw(player) {
      setText(name, player.name);
      setOptional(tag, player.bot ? "Bot" : player.away ? "Away" : null);
      setText(role, player.class);
      added.draw(player.cells);
      for (const [figure, cell] of cells) setText(cell, player[figure]);
      node.classList.toggle("is-me", player.me);
      node.classList.toggle("is-dead", player.dead);
    },
  };
}
