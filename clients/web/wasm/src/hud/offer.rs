//! What the use key would do now. The server judges whatever is asked.

use gavel_client_sim::{ClientCore, Drawn, DrawnProp, Frame};
use gavel_protocol::{
    Blocker, EntityKind, Intent, ItemId, LooseId, PickupId, Preference, WeaponId, look_direction,
};
use gavel_sim::{
    Rules, Space,
    defs::{PickupRules, PropDef, Verb},
};
use glam::{Affine3A, Vec3};
use serde::Serialize;
use tsify::Tsify;

use super::{
    Room,
    words::{Reason, reasons, title},
};

/// A thing is offered if it is no further than this from straight ahead: a cosine.
const CONE: f32 = 0.5;
/// Sight is judged to this far short of a prop, and this far above a thing on the ground.
const CLEARANCE: f32 = 0.1;

/// Something to do with what is at hand.
#[derive(Debug)]
pub struct Offer {
    pub intent: Intent,
    /// It goes on until `Action.Interact.Release`.
    pub hold: bool,
    verb: String,
    object: String,
    progress: Option<f32>,
    blockers: Vec<Blocker>,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct PromptView {
    pub verb: String,
    pub object: String,
    hold: bool,
    /// From 0 to 1, while it is held.
    progress: Option<f32>,
    pub reasons: Vec<Reason>,
}

impl Offer {
    fn new(verb: &str, object: impl ToString, intent: Intent) -> Self {
        let (verb, object) = (verb.to_owned(), title(object));
        Self { intent, hold: false, verb, object, progress: None, blockers: Vec::new() }
    }

    pub(super) fn view(self, rules: &Rules) -> PromptView {
        let Self { verb, object, hold, progress, blockers, .. } = self;
        PromptView { verb, object, hold, progress, reasons: reasons(rules, &blockers) }
    }
}

/// The way out of a seat, a hiding place or a load; or else the use of what is nearest to straight
/// ahead. None while a menu or a scene has the player's attention.
pub fn offer(client: &ClientCore, frame: &Frame) -> Option<Offer> {
    let (room, hud, camera) = (&Room::of(client)?, &frame.hud, frame.camera?);
    let (rules, story) = (room.rules, &hud.story);
    let is_in_scene =
        story.dialogue.is_some() || story.puzzle.is_some() || story.cutscene.is_some();
    if !hud.alive || hud.things.menu.is_some() || is_in_scene {
        return None;
    }
    if let Some(prop) = hud.occupies {
        let (verb, out) =
            if hud.cover.is_some() { ("Leave", Verb::Unhide) } else { ("Stand up", Verb::StandUp) };
        return Some(Offer::new(verb, &rules.props()[prop].name, out.intent()));
    }
    if let Some(load) = hud.things.load {
        return Some(Offer::new("Drop", &rules.loose()[load.object].name, Verb::Drop.intent()));
    }

    let gaze = Gaze {
        eye: camera.eye,
        ahead: look_direction(camera.yaw, camera.pitch),
        feet: client.predicted()?.position(),
        space: room.space()?,
    };
    let used = hud.prompt.as_ref().map(|it| {
        let name = &rules.props()[it.prop].name;
        let verb = if it.text == *name { "Use" } else { &it.text.text };
        let (hold, progress, blockers) = (it.hold.is_some(), it.progress, it.blockers.clone());
        let drawn = frame.props.iter().find(|prop| prop.id == it.prop);
        let alignment = drawn.and_then(|prop| gaze.on_prop(prop, &rules.props()[it.prop]));
        let rank = if progress.is_some() { f32::INFINITY } else { alignment.unwrap_or(CONE) };
        (rank, Offer { hold, progress, blockers, ..Offer::new(verb, name, it.intent) })
    });
    let props = frame.props.iter().filter_map(|prop| {
        let def = &rules.props()[prop.id];
        let (words, verb) = match def {
            PropDef { dialogue: Some(_), .. } => ("Talk", Verb::StartDialogue),
            PropDef { puzzle: Some(_), .. } if !story.solved.contains(&prop.id) => {
                ("Examine", Verb::UsePuzzle)
            }
            PropDef { hide: Some(_), .. } => ("Hide", Verb::Hide),
            PropDef { seat: Some(_), .. } => ("Sit", Verb::Sit),
            _ => return None,
        };
        let alignment = gaze.on_prop(prop, def)?;
        Some((alignment, Offer::new(words, &def.name, verb.intent().with_subject(prop.id.0))))
    });
    let things = frame.entities.iter().filter_map(|thing| on_the_ground(room, &gaze, thing));
    let best = used.into_iter().chain(props).chain(things).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, offer)| offer)
}

fn on_the_ground(room: &Room, gaze: &Gaze, thing: &Drawn) -> Option<(f32, Offer)> {
    let (rules, def, id) = (room.rules, thing.state.def, thing.state.id);
    let name = match thing.state.kind {
        EntityKind::Loose => {
            let (name, lift) = (&rules.loose()[LooseId(def)].name, Verb::Grab.intent());
            let alignment = gaze.on_thing(thing.position, rules.carrying().reach)?;
            return Some((alignment, Offer::new("Lift", name, lift.with_target(id))));
        }
        EntityKind::Pickup => {
            let def = &rules.pickups()[PickupId(def)];
            // Walking over it does as much, and a prompt for each would never leave the screen.
            if def.taking.by_touch && room.client.player_state()?.prefers(Preference::AutoPickUp) {
                return None;
            }
            &def.name
        }
        EntityKind::Weapon => &rules.weapons()[WeaponId(def)].name,
        EntityKind::Stack => &rules.items()[ItemId(def)].name,
        _ => return None,
    };
    let alignment = gaze.on_thing(thing.position, PickupRules::REACH)?;
    Some((alignment, Offer::new("Take", name, Verb::PickUp.intent().with_target(id))))
}

/// Its methods give how near to straight ahead a thing is, if that is in reach and in sight.
struct Gaze<'a> {
    eye: Vec3,
    ahead: Vec3,
    feet: Vec3,
    space: Space<'a>,
}

impl Gaze<'_> {
    fn on_prop(&self, prop: &DrawnProp, def: &PropDef) -> Option<f32> {
        let at = prop.transform;
        let to_world =
            Affine3A::from_scale_rotation_translation(at.scale, at.rotation, at.position);
        let corners = def.shape.triangles().flatten();
        let (min, max) =
            corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
        let nearest = |point| {
            to_world.transform_point3(to_world.inverse().transform_point3(point).max(min).min(max))
        };
        let closest = nearest(self.eye);
        let distance =
            Some(closest.distance(self.eye)).filter(|&it| at.visible && it <= def.reach)?;
        let way = nearest(self.eye + self.ahead * distance) - self.eye;
        let space = self.space.without(prop.id);
        let is_seen = || space.is_clear(self.eye, closest.move_towards(self.eye, CLEARANCE));
        // What is low need only be faced, as the view from above cannot look down at it.
        let alignment = self.alignment(way).max(self.facing(way).min(CONE));
        (alignment >= CONE && is_seen()).then_some(alignment)
    }

    fn on_thing(&self, at: Vec3, reach: f32) -> Option<f32> {
        let body = self.feet.with_y(at.y.max(self.feet.y).min(self.eye.y));
        let (spot, way) = (at + Vec3::Y * CLEARANCE, at - self.eye);
        let alignment = self.alignment(way).max(self.facing(way).min(CONE));
        (body.distance(at) <= reach && alignment >= CONE && self.space.is_clear(self.eye, spot))
            .then_some(alignment)
    }

    fn alignment(&self, way: Vec3) -> f32 {
        way.normalize_or(self.ahead).dot(self.ahead)
    }

    /// The alignment, as seen from above.
    fn facing(&self, way: Vec3) -> f32 {
        let ahead = self.ahead.with_y(0.0).normalize_or_zero();
        way.with_y(0.0).normalize_or(ahead).dot(ahead)
    }
}
