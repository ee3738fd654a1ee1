//! What the stage draws in one frame.

use gavel_client_sim::{
    ClientCore, Drawn, Hands, Stance,
    view::{MarkerView, ViewModel, table_of},
};
use gavel_protocol::{EffectId, EntityKind, EntityView, to_metres};
use gavel_sim::{Allegiance, Matter, Rules, defs::Lifetime};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{happenings::Happening, meta, props::PropPose, team_colour, tone::SceneTone};

#[derive(Debug, Serialize, Tsify)]
pub struct SceneFrame {
    eye: Option<Eye>,
    /// Where a cutscene's camera is, and what it looks at.
    shot: Option<[Vec3; 2]>,
    /// The own pawn's entity.
    own: Option<u32>,
    /// The own feet in the newest snapshot.
    server_position: Option<[f32; 3]>,
    things: Vec<Thing>,
    props: Vec<PropPose>,
    rings: Vec<Ring>,
    happenings: Vec<Happening>,
}

/// The edge of a marker.
#[derive(Debug, Serialize, Tsify)]
pub struct Ring {
    position: Vec3,
    radius: f32,
    colour: u32,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Eye {
    position: [f32; 3],
    yaw: f32,
    pitch: f32,
    /// It has left the body, for photo mode.
    free: bool,
    #[tsify(type = "Liquid | null")]
    inside: Option<Matter>,
}

/// An entity. `def` indexes its `table`, among the description's definitions and its looks.
#[derive(Debug, Serialize, Tsify)]
pub struct Thing {
    id: u32,
    table: &'static str,
    def: u16,
    parent: Option<u32>,
    /// The player whose pawn it is, and the one who owns it.
    player: Option<u32>,
    owner: Option<u32>,
    colour: u32,
    position: Vec3,
    velocity: Vec3,
    yaw: f32,
    pitch: f32,
    body: Option<Body>,
}

/// What only a character or a breakable object has.
#[derive(Debug, Serialize, Tsify)]
pub struct Body {
    /// In its present posture.
    height: f32,
    stance: Stance,
    hands: Hands,
    hidden: bool,
    weapon: Option<u16>,
    carrying: Option<u16>,
    auras: Vec<SceneTone>,
    guises: Vec<Guise>,
    /// It is drawn through walls.
    revealed: bool,
    /// Counts its teleports, wrapping.
    warps: u8,
}

/// What an effect does to the looks of its bearer, in place of an aura.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Guise {
    Ghost,
    Jets,
    Prone,
}

pub fn view(client: &ClientCore, model: &ViewModel) -> SceneFrame {
    let (rules, frame) = (&*model.rules, &model.frame);
    let shot = frame.hud.story.cutscene.as_ref().and_then(|it| it.shot.camera);
    let confirmed = client.character().filter(|it| it.entity().is_some());
    let rings = model.widgets().into_iter().filter_map(|widget| {
        let MarkerView { position, radius, .. } = widget.marker.filter(|it| it.radius > 0.0)?;
        Some(Ring { position, radius, colour: team_colour(rules, widget.team) })
    });
    SceneFrame {
        eye: frame.camera.map(|camera| Eye {
            position: camera.eye.into(),
            yaw: camera.yaw.radians(),
            pitch: camera.pitch.radians(),
            free: camera.free,
            inside: rules.level().liquid_at(camera.eye),
        }),
        shot: shot.map(|(from, at)| [from, at].map(to_metres)),
        own: client.predicted().and_then(|it| it.entity()).map(|it| it.0),
        server_position: confirmed.map(|it| it.position().into()),
        things: frame.entities.iter().map(|it| Thing::of(it, model)).collect(),
        props: frame.props.iter().map(PropPose::of).collect(),
        rings: rings.collect(),
        happenings: frame.events.iter().filter_map(|it| Happening::of(it, rules)).collect(),
    }
}

impl Thing {
    fn of(drawn: &Drawn, model: &ViewModel) -> Self {
        let (state, rules) = (&drawn.state, &*model.rules);
        let guises: Vec<_> = state.effects.iter().filter_map(|it| guise(it, rules)).collect();
        let is_laid_low = state.health > 0 && guises.contains(&Guise::Prone);
        Self {
            id: state.id.0,
            table: table_of(state.kind),
            def: state.def,
            parent: state.parent.map(|it| it.0),
            player: state.player.map(|it| it.0),
            owner: state.owner.map(|it| it.0),
            colour: team_colour(rules, state.team),
            position: drawn.position,
            velocity: drawn.velocity(rules),
            yaw: drawn.yaw.radians(),
            pitch: drawn.pitch.radians(),
            body: drawn.size.filter(|_| state.kind != EntityKind::Plain).map(|size| Body {
                height: size.y,
                stance: if is_laid_low { Stance::Prone } else { Stance::of(state, rules) },
                hands: Hands::of(state, drawn.carrying.is_some(), rules),
                hidden: rules.animation_state(state).hidden,
                weapon: state.weapon.map(|it| it.0),
                carrying: drawn.carrying.map(|it| it.0),
                auras: auras(state, rules),
                guises,
                revealed: is_revealed(state, model),
                warps: state.warps,
            }),
        }
    }
}

/// Whether it is a living enemy that an effect gives away.
pub fn is_revealed(state: &EntityView, model: &ViewModel) -> bool {
    let reveals = |it| model.rules.effects().get(it).is_some_and(|def| def.reveals.is_some());
    state.health > 0
        && state.effects.iter().any(reveals)
        && !model.side().is_with(Allegiance::of(state))
}

fn guise(effect: EffectId, rules: &Rules) -> Option<Guise> {
    meta::shape(rules.effects(), effect)
}

/// Endless effects, such as those of equipment, would glow for ever. Some have a look of their own.
fn auras(state: &EntityView, rules: &Rules) -> Vec<SceneTone> {
    let glows = |&it: &_| {
        let def = rules.effects().get(it);
        def.is_some_and(|def| def.lifetime != Lifetime::Endless && def.reveals.is_none())
            && guise(it, rules).is_none()
    };
    let mut tones: Vec<_> =
        state.effects.iter().filter(glows).map(|it| SceneTone::of_effect(it, rules)).collect();
    tones.sort();
    tones.dedup();
    tones
}
