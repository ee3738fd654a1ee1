import type { CameraView, Definition, EntityState, FrameView, GameView, HudView, NamedValue, PropView } from "../generated/views.js";

export type MetaValue = string | number | boolean | MetaValue[] | Meta;

/** A definition's `meta` table. It is empty if the definition has none. */
export interface Meta {
  readonly [key: string]: MetaValue | undefined;
}

/** It is the same object from `enter` to `leave`, and each update changes it. */
export interface Entity extends EntityState {
  meta: Meta;
}

export interface Prop extends PropView {
  meta: Meta;
}

/** Who has a variable, other than the room. */
export type Holder = { player: number } | { entity: number } | { team: string };

/** All that there is to draw. */
export interface Frame {
  camera: CameraView;
  /** By id. */
  entities: ReadonlyMap<number, Entity>;
  /** By name. */
  props: ReadonlyMap<string, Prop>;
  hud: HudView;
  /** In seconds: the 90th percentile of recent round trips. */
  round_trip: number | null;
}

/** One game's entities and props, kept from update to update. */
export class World {
  readonly entities = new Map<number, Entity>();
  readonly props = new Map<string, Prop>();
  private readonly metas = new Map<Definition | undefined, Meta>();

  constructor(readonly game: GameView) {}

  /** Gives the entities that are gone. */
  update(view: FrameView): Entity[] {
    const left = view.left.flatMap((id) => this.entities.get(id) ?? []);
    for (const { id } of left) this.entities.delete(id);
    for (const state of view.entities) {
      const known = this.entities.get(state.id);
      if (known) Object.assign(known, state);
      else this.entities.set(state.id, { ...state, meta: this.meta(state.table, state.def) });
    }
    view.props.forEach((state, index) => {
      const known = this.props.get(state.name);
      if (known) Object.assign(known, state);
      else this.props.set(state.name, { ...state, meta: this.meta("props", index) });
    });
    return left;
  }

  isHolder(held: NamedValue | null, holder: Holder): boolean {
    if ("team" in holder) return held?.kind === "team" && this.game.definitions.teams?.[held.number]?.name === holder.team;
    if ("player" in holder) return held?.kind === "player" && held.number === holder.player;
    return held?.kind === "entity" && held.number === holder.entity;
  }

  private meta(table: string, index: number): Meta {
    const definition = this.game.definitions[table]?.[index];
    const meta = this.metas.get(definition) ?? (JSON.parse(definition?.meta ?? "{}") as Meta);
    this.metas.set(definition, meta);
    return meta;
  }
}
