//! Which ability, weapon, target or action of the game's own a control means just now.

use gavel_protocol::{ActionId, EntityId, EntityKind, Intent, look_direction};
use gavel_sim::{
    Rules, Stage,
    defs::{Aimed, Verb},
};
use glam::Vec3;
use serde::Serialize;

use super::bindings::{self, ABILITIES, Does, EXTRAS};
use crate::{AbilityHud, ClientCore, Drawn, Frame};

/// An aimed ability takes a target that is no further than this from the crosshair: a cosine.
const TARGET_CONE: f32 = 0.87;

/// Something with no control of its own. The first few have the spare ones, `action_1` and on.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ControlExtra {
    pub label: String,
    pub control: Option<&'static str>,
    pub intent: Intent,
}

/// The game's own actions, then the abilities for which there are too few controls.
pub fn extras(core: &ClientCore, frame: &Frame) -> Vec<ControlExtra> {
    let Some(rules) = core.rules() else { return Vec::new() };
    let actions = own_actions(rules).map(|action| {
        let name = rules.actions().name(action);
        (name.strip_prefix("Action.").unwrap_or(name).replace('.', " "), Intent::new(action))
    });
    let abilities = usable(frame)
        .skip(ABILITIES.len())
        .map(|it| (it.name.clone(), start_or_cancel(it, core, rules, frame)));
    let extra = |(place, (label, intent))| {
        let control = EXTRAS.get::<usize>(place).copied();
        ControlExtra { label, control, intent }
    };
    actions.chain(abilities).enumerate().map(extra).collect()
}

/// The actions that a game adds and an intent can ask for, and those that only end a state.
pub fn own_actions(rules: &Rules) -> impl Iterator<Item = ActionId> {
    let ends_a_state = |action| rules.states().iter().any(|(_, it)| it.exits.contains(&action));
    rules.actions().iter().map(|(action, _)| action).filter(move |&action| {
        match rules.custom_action(action) {
            Some(def) => def.message.is_none(),
            None => !rules.has_mechanics(action) && ends_a_state(action),
        }
    })
}

pub fn ability(place: usize, core: &ClientCore, frame: &Frame) -> Option<Intent> {
    let rules = core.rules()?;
    Some(start_or_cancel(usable(frame).nth(place)?, core, rules, frame))
}

pub fn weapon(place: usize, frame: &Frame) -> Option<Intent> {
    let mut wielded = frame.hud.weapons.iter().filter(|it| !it.thrown);
    Some(Verb::Equip.intent().with_subject(wielded.nth(place)?.weapon.0))
}

/// Gives each ability the control that starts it: its button's, or the next that is free.
pub fn name_controls(abilities: &mut [AbilityHud]) {
    let mut free = ABILITIES.iter().copied();
    for ability in abilities.iter_mut().filter(|it| !it.triggered) {
        let holds = |does| matches!(does, Does::Hold(_, it) if Some(it) == ability.button);
        let bound = bindings::all().find(|it| holds(it.does)).map(|it| it.controls[0]);
        ability.control = bound.or_else(|| free.next());
    }
}

fn usable(frame: &Frame) -> impl Iterator<Item = &AbilityHud> {
    frame.hud.abilities.iter().filter(|it| !it.triggered && it.button.is_none())
}

/// The intent that lets go of the ability that `start` begins to charge, if it does.
pub fn release_of(start: Intent, frame: &Frame) -> Option<Intent> {
    let is_use = start.action == Verb::UseAbility.id() && start.detail != Intent::RELEASE;
    let it = usable(frame).find(|it| is_use && it.ability.0 == start.subject)?;
    (it.holds && it.ready).then(|| release(it))
}

fn release(it: &AbilityHud) -> Intent {
    Verb::UseAbility.intent().with_subject(it.ability.0).with_detail(Intent::RELEASE)
}

fn start_or_cancel(it: &AbilityHud, core: &ClientCore, rules: &Rules, frame: &Frame) -> Intent {
    // A button in the list of controls cannot be held, so its second click lets go.
    if it.charge.is_some() {
        return release(it);
    }
    if it.stage.is_some_and(|(stage, _)| stage != Stage::Recovery) {
        return Verb::CancelAbility.intent().with_subject(it.ability.0);
    }
    let mut intent = Verb::UseAbility.intent().with_subject(it.ability.0);
    intent.target = rules.abilities()[it.ability].aimed.and_then(|it| target(it, core, frame));
    intent
}

/// The fitting character nearest to the crosshair, or else the player's own. Range and sight are
/// left to the gate, whose refusal tells the player what is wrong.
pub fn target(aimed: Aimed, core: &ClientCore, frame: &Frame) -> Option<EntityId> {
    let (me, camera) = (core.predicted()?, frame.camera?);
    let ahead = look_direction(camera.yaw, camera.pitch);
    let fits = |other: &&Drawn| {
        let (state, who) = (&other.state, aimed.who);
        let is_ally = state.team.is_some() && state.team == me.team();
        state.kind == EntityKind::Character
            && Some(state.id) != me.entity()
            && (state.health == 0) == who.dead
            && if is_ally { who.allies } else { who.enemies }
    };
    let candidates = frame.entities.iter().filter(fits).map(|other| {
        let way = other.position + Vec3::Y * other.size.map_or(0.0, |it| it.y / 2.0) - camera.eye;
        (way.length() <= aimed.range, way.normalize_or(ahead).dot(ahead), other.state.id)
    });
    let in_view = candidates.filter(|&(_, alignment, _)| alignment >= TARGET_CONE);
    let best = in_view.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    best.map(|(_, _, entity)| entity).or(me.entity().filter(|_| aimed.who.own))
}
