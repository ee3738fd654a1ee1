//! What the stage draws in one frame.

use gavel_client_sim::{ClientCore, Drawn, Frame};
use gavel_protocol::{AbilityId, ClassId, EntityKind, EntityView, to_metres};
use gavel_sim::{
    Matter, Rules,
    defs::{Lifetime, Posture},
};
use serde::Serialize;
use tsify::Tsify;

use super::{happenings::Happening, props::PropPose, team_colour, tone::SceneTone};

#[derive(Debug, Default, Serialize, Tsify)]
pub struct SceneFrame {
    eye: Option<Eye>,
    /// A cutscene's camera.
    shot: Option<CameraShot>,
    /// The own pawn's entity.
    own: Option<u32>,
    /// The own feet in the newest snapshot.
    server_position: Option<[f32; 3]>,
    things: Vec<Thing>,
    props: Vec<PropPose>,
    happenings: Vec<Happening>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Eye {
    position: [f32; 3],
    yaw: f32,
    pitch: f32,
    /// It has left the body, for photo mode.
    free: bool,
    inside: Option<Liquid>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Liquid {
    Water,
    Slime,
    Lava,
}

#[derive(Debug, Serialize, Tsify)]
pub struct CameraShot {
    from: [f32; 3],
    at: [f32; 3],
}

/// An entity. `def` indexes the description's list for its kind.
#[derive(Debug, Serialize, Tsify)]
pub struct Thing {
    id: u32,
    kind: ThingKind,
    def: u16,
    position: [f32; 3],
    velocity: [f32; 3],
    yaw: f32,
    pitch: f32,
    body: Option<Body>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum ThingKind {
    Body,
    Pickup,
    Weapon,
    Projectile,
    Area,
    Item,
    Loose,
}

/// What only a character or a breakable object has.
#[derive(Debug, Serialize, Tsify)]
pub struct Body {
    colour: u32,
    /// In its present posture.
    height: f32,
    stance: Stance,
    hands: Hands,
    hidden: bool,
    weapon: Option<u16>,
    carrying: Option<u16>,
    auras: Vec<SceneTone>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    Standing,
    Crouching,
    Prone,
    Seated,
    Airborne,
    Sliding,
    Climbing,
    Stunned,
    Dead,
}

#[derive(Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Hands {
    Ready,
    Aiming,
    Blocking,
    Throwing,
    Reloading,
    Casting,
    Reaching,
    Carrying,
}

pub fn view(client: &ClientCore, frame: &Frame) -> SceneFrame {
    let Some(rules) = client.rules() else { return SceneFrame::default() };
    let shot = frame.hud.story.cutscene.as_ref().and_then(|it| it.shot.camera);
    let confirmed = client.character().filter(|it| it.entity().is_some());
    SceneFrame {
        eye: frame.camera.map(|camera| Eye {
            position: camera.eye.into(),
            yaw: camera.yaw.radians(),
            pitch: camera.pitch.radians(),
            free: camera.free,
            inside: rules.level().liquid_at(camera.eye).map(|matter| match matter {
                Matter::Lava => Liquid::Lava,
                Matter::Slime => Liquid::Slime,
                _ => Liquid::Water,
            }),
        }),
        shot: shot.map(|(from, at)| CameraShot {
            from: to_metres(from).into(),
            at: to_metres(at).into(),
        }),
        own: client.predicted().and_then(|it| it.entity()).map(|it| it.0),
        server_position: confirmed.map(|it| it.position().into()),
        things: frame.entities.iter().filter_map(|it| Thing::of(it, rules)).collect(),
        props: frame.props.iter().map(PropPose::of).collect(),
        happenings: frame.events.iter().filter_map(|it| Happening::of(it, rules)).collect(),
    }
}

impl Thing {
    fn of(drawn: &Drawn, rules: &Rules) -> Option<Self> {
        let state = &drawn.state;
        let kind = match state.kind {
            EntityKind::Character | EntityKind::Object => ThingKind::Body,
            EntityKind::Pickup => ThingKind::Pickup,
            EntityKind::Weapon => ThingKind::Weapon,
            EntityKind::Projectile => ThingKind::Projectile,
            EntityKind::Area => ThingKind::Area,
            EntityKind::Stack => ThingKind::Item,
            EntityKind::Loose => ThingKind::Loose,
            EntityKind::Plain => return None,
        };
        Some(Self {
            id: state.id.0,
            kind,
            def: state.def,
            position: drawn.position.into(),
            velocity: (to_metres(state.velocity) * rules.tick_rate().hz() as f32).into(),
            yaw: drawn.yaw.radians(),
            pitch: drawn.pitch.radians(),
            body: drawn.size.map(|size| Body {
                colour: team_colour(rules, state.team),
                height: size.y,
                stance: Stance::of(state, rules),
                hands: Hands::of(state, drawn.carrying.is_some(), rules),
                hidden: rules.animation_state(state).hidden,
                weapon: state.weapon.map(|it| it.0),
                carrying: drawn.carrying.map(|it| it.0),
                auras: auras(state, rules),
            }),
        })
    }
}

/// Endless effects, such as those of equipment, would glow for ever.
fn auras(state: &EntityView, rules: &Rules) -> Vec<SceneTone> {
    let is_timed =
        |&it: &_| rules.effects().get(it).is_some_and(|def| def.lifetime != Lifetime::Endless);
    let mut tones: Vec<_> =
        state.effects.iter().filter(is_timed).map(|it| SceneTone::of_effect(it, rules)).collect();
    tones.sort();
    tones.dedup();
    tones
}

impl Stance {
    pub fn of(state: &EntityView, rules: &Rules) -> Self {
        let bearing = rules.animation_state(state);
        match rules.posture_of(state) {
            _ if state.health == 0 => Self::Dead,
            _ if bearing.scrambling => Self::Climbing,
            _ if bearing.sliding => Self::Sliding,
            Posture::Crawling => Self::Prone,
            Posture::Sitting => Self::Seated,
            Posture::Crouching => Self::Crouching,
            _ if bearing.stunned => Self::Stunned,
            _ if bearing.airborne => Self::Airborne,
            _ => Self::Standing,
        }
    }
}

impl Hands {
    pub fn of(state: &EntityView, is_carrying: bool, rules: &Rules) -> Self {
        let bearing = rules.animation_state(state);
        let is_doing = |it: AbilityId| rules.abilities()[it].states.intersects(&state.states);
        let reload = state.weapon.and_then(|it| rules.weapons().get(it)?.reload);
        let class = rules.classes().get(ClassId(state.def));
        let mut thrown = rules.weapons().iter().filter(|(_, def)| rules.slots()[def.slot].thrown);
        let mut uses = rules.items().iter().filter_map(|(_, def)| def.usage.as_ref());
        if is_carrying {
            Self::Carrying
        } else if bearing.blocking {
            Self::Blocking
        } else if reload.is_some_and(is_doing) {
            Self::Reloading
        } else if bearing.aiming_throwable || thrown.any(|(_, def)| is_doing(def.attack)) {
            Self::Throwing
        } else if class.is_some_and(|it| it.abilities.iter().copied().any(is_doing)) {
            Self::Casting
        } else if bearing.reaching || uses.any(|it| is_doing(it.ability)) {
            Self::Reaching
        } else if bearing.aiming {
            Self::Aiming
        } else {
            Self::Ready
        }
    }
}
