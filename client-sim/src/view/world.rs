//! The entities and props to draw, by the names that art is chosen by.

use gavel_protocol::{Action, Actor, EntityKind, Stage};
use gavel_sim::{
    Allegiance, Rules,
    defs::{PropCue, WeaponUse},
};
use glam::Vec3;
use serde::Serialize;

use super::{ViewModel, table_of};
use crate::{Drawn, Hands, Stance};

/// An entity, where it should be drawn. Names are those in the game's data.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct EntityState {
    /// Each life of a player is a new entity.
    pub id: u32,
    pub kind: EntityKind,
    /// Its definition, with the `meta`, is `definitions[table][def]`.
    pub table: &'static str,
    pub def: u16,
    /// That definition's name, such as a class's.
    pub definition: String,
    /// Its player's name, or what players call one of its kind. Show it as plain text.
    pub name: String,
    /// It is the player's own pawn.
    pub own: bool,
    /// It is on the player's side.
    pub ally: bool,
    /// The player whose pawn it is, and the one who owns it.
    pub player: Option<u32>,
    pub owner: Option<u32>,
    /// What it is attached to. `position` is still in the world.
    pub parent: Option<u32>,
    pub team: Option<String>,
    /// In metres, with Y up; a character's feet.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// In radians. A yaw of 0 faces -Z, and it grows to the left.
    pub yaw: f32,
    pub pitch: f32,
    /// The box of a body or a plain entity, which stands on `position`.
    pub size: Option<Vec3>,
    /// Counts its teleports, wrapping.
    pub warps: u8,
    pub health: u32,
    pub max_health: u32,
    /// How to pose a character.
    pub stance: Option<Stance>,
    pub hands: Option<Hands>,
    pub action: Option<ActionView>,
    /// The weapon in its hands, and the loose object in its arms.
    pub weapon: Option<String>,
    pub carrying: Option<String>,
    pub states: Vec<String>,
    pub effects: Vec<String>,
}

/// What a character is in the middle of. A gun's shot is over at once, and is a `traced` event.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ActionView {
    pub kind: ActionKind,
    /// Of the ability, the weapon or the item.
    pub name: String,
    pub stage: Stage,
    /// From 0 to 1 over all its stages, or while it is held, over its charge.
    pub progress: f32,
    /// How long that takes in all.
    pub seconds: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    Ability,
    Attack,
    Reload,
    Item,
}

/// A door, a lift or the like, where it should be drawn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct PropView {
    /// Its name in the game's data, which for an imported level is that of its node.
    pub name: String,
    pub visible: bool,
    pub position: Vec3,
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    pub scale: Vec3,
    /// The state that it is at, and the one that it is on its way to.
    pub state: Option<String>,
    pub heading: Option<String>,
    /// The cues that should be playing, and those to play once, now.
    pub lasting_cues: Vec<PropCue>,
    pub fired_cues: Vec<PropCue>,
}

impl ViewModel {
    /// In order of id, the own pawn among them.
    pub fn entities(&self) -> Vec<EntityState> {
        self.frame.entities.iter().map(|it| self.entity_state(it)).collect()
    }

    /// Every prop, in the order of the table `props`.
    pub fn props(&self) -> Vec<PropView> {
        let all = self.frame.props.iter().map(|it| {
            let name_of = |state| self.rules.props()[it.id].states.name(state).to_owned();
            PropView {
                name: self.rules.props().name(it.id).to_owned(),
                visible: it.transform.visible,
                position: it.transform.position,
                rotation: it.transform.rotation.to_array(),
                scale: it.transform.scale,
                state: it.at.map(name_of),
                heading: it.heading.map(name_of),
                lasting_cues: it.lasting.iter().map(|it| PropCue::clone(it)).collect(),
                fired_cues: it.fired.iter().map(|it| PropCue::clone(it)).collect(),
            }
        });
        all.collect()
    }

    /// The player's own side.
    pub fn side(&self) -> Allegiance {
        Allegiance { team: self.player(self.me).and_then(|it| it.team), player: Some(self.me) }
    }

    fn entity_state(&self, drawn: &Drawn) -> EntityState {
        let (state, rules) = (&drawn.state, &*self.rules);
        let table = rules.table_of(state.kind.def_kind());
        let body = Some(state).filter(|it| it.kind == EntityKind::Character);
        EntityState {
            id: state.id.0,
            kind: state.kind,
            table: table_of(state.kind),
            def: state.def,
            definition: table.and_then(|it| it.name_at(state.def.into())).unwrap_or("").to_owned(),
            name: self.name_of(Actor { entity: state.id, player: state.player }),
            own: state.player == Some(self.me),
            ally: self.side().is_with(Allegiance::of(state)),
            player: state.player.map(|it| it.0),
            owner: state.owner.map(|it| it.0),
            parent: state.parent.map(|it| it.0),
            team: state.team.map(|it| rules.teams().name(it).to_owned()),
            position: drawn.position,
            velocity: drawn.velocity(rules),
            yaw: drawn.yaw.radians(),
            pitch: drawn.pitch.radians(),
            size: drawn.size,
            warps: state.warps,
            health: state.health,
            max_health: state.max_health,
            stance: body.map(|it| Stance::of(it, rules)),
            hands: body.map(|it| Hands::of(it, drawn.carrying.is_some(), rules)),
            action: state.action.and_then(|it| ActionView::new(it, drawn.progress, rules)),
            weapon: state.weapon.map(|it| rules.weapons().name(it).to_owned()),
            carrying: drawn.carrying.map(|it| rules.loose().name(it).to_owned()),
            states: state.states.iter().map(|it| rules.states().name(it).to_owned()).collect(),
            effects: state.effects.iter().map(|it| rules.effects().name(it).to_owned()).collect(),
        }
    }
}

impl ActionView {
    fn new(action: Action, progress: f32, rules: &Rules) -> Option<Self> {
        let def = rules.abilities().get(action.ability)?;
        let (kind, name) = match (def.weapon, def.item) {
            (Some((it, WeaponUse::Attack)), _) => (ActionKind::Attack, rules.weapons().name(it)),
            (Some((it, WeaponUse::Reload)), _) => (ActionKind::Reload, rules.weapons().name(it)),
            (None, Some(it)) => (ActionKind::Item, rules.items().name(it)),
            (None, None) => (ActionKind::Ability, rules.abilities().name(action.ability)),
        };
        let seconds = rules.tick_rate().seconds(action.ticks.into());
        Some(Self { kind, name: name.to_owned(), stage: action.stage, progress, seconds })
    }
}
