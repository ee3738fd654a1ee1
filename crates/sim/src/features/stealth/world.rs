//! What the world adds to hiding: who is there, who can tell, and what can be heard.

use gavel_protocol::{Actor, SoundKind};
use glam::Vec3;

use crate::{
    Character, Cover,
    character::Instigator,
    defs::Relevance,
    world::{Noise, Owner, World},
};

/// A sound is placed at the middle of a cube of this side, in metres.
const CELL: f32 = 8.0;
/// The same for breathing, which is heard only from close by.
const BREATH_CELL: f32 = 1.0;
/// How often one who hides looks out for danger.
const DANGER_SECONDS: f32 = 0.1;

impl Noise {
    /// Where it seems to come from.
    pub fn near(&self) -> Vec3 {
        let is_breath = matches!(self.kind, SoundKind::Breath | SoundKind::Gasp);
        let cell = if is_breath { BREATH_CELL } else { CELL };
        ((self.at / cell).floor() + 0.5) * cell
    }
}

impl World {
    /// Whether `viewer` may not know of `who`, even with nothing between them: `who` is a hidden
    /// enemy, or `viewer` is shut in a hiding place.
    pub fn is_concealed_from(&self, who: Actor, viewer: Actor) -> bool {
        let (Some(it), Some(other)) = (self.character_of(who), self.character_of(viewer)) else {
            return false;
        };
        are_enemies(it.as_instigator(who.player), other.as_instigator(viewer.player))
            && (self.is_invisible_to(it, other.as_instigator(viewer.player))
                || other.is_shut_in(&self.game.rules))
    }

    /// Whether one of [`World::noises`] is heard at `ear`. Distance is taken to the coarse place,
    /// or the edge of earshot would tell the exact one.
    pub fn is_audible(&self, noise: &Noise, ear: Vec3) -> bool {
        let (breath, earshot) = (&self.game.rules.breath, self.game.interest().earshot);
        let carries = match noise.kind {
            SoundKind::Breath => breath.earshot,
            SoundKind::Gasp => breath.gasp_earshot,
            SoundKind::Shot | SoundKind::Blast => earshot,
        };
        noise.near().distance(ear) < carries.min(earshot)
    }
}

/// Those who hide breathe, and fear the enemies who are near.
pub(crate) fn step(world: &mut World) {
    let game = world.game.clone();
    let (rules, rate) = (&game.rules, game.rules.tick_rate);
    let looks_out = world.tick().0.is_multiple_of(rate.ticks(DANGER_SECONDS).max(1));
    let hiding = world.records().filter(|(_, it)| it.character.cover().is_some());
    for owner in hiding.map(|(owner, _)| owner).collect::<Vec<_>>() {
        let threat = world.character_of(owner).filter(|_| looks_out);
        let threat = threat.map(|it| is_threatened(world, it, owner));
        let Some((cover, heart_rate)) = world.with_character(owner, |character, _| {
            threat.into_iter().for_each(|threat| character.feel_threat(threat));
            (character.cover(), character.heart_rate(rules))
        }) else {
            continue;
        };
        // A breath that falls due while it is held comes as soon as it is let go.
        let breath_in = world.features_mut().stealth.breath_in.entry(owner).or_default();
        *breath_in = breath_in.saturating_sub(1);
        if *breath_in == 0 && cover != Some(Cover::HoldingBreath) {
            *breath_in = rate.ticks(rules.breath.period * (rules.heart.rest / heart_rate));
            sound_breath(world, SoundKind::Breath, owner);
        }
    }
}

pub(crate) fn forget(world: &mut World, owner: Owner) {
    world.features_mut().stealth.breath_in.remove(&owner);
}

pub(crate) fn sound_breath(world: &mut World, kind: SoundKind, owner: impl Into<Owner>) {
    let head = |it: &Character| Some((it.entity()?, it.eye(&world.game.rules)));
    if let Some((entity, at)) = world.character_of(owner).and_then(head) {
        world.make_noise(kind, entity, at);
    }
}

/// Only an enemy in plain sight of the hiding place frightens, or the heart would give away
/// one who is concealed or behind a wall.
fn is_threatened(world: &World, character: &Character, owner: Owner) -> bool {
    let (me, rules) = (character.as_instigator(owner.player()), &world.game.rules);
    let range = rules.heart.danger_range.min(world.game.interest().range.unwrap_or(f32::MAX));
    let space = character.occupies().map_or(world.space(), |place| world.space().without(place));
    let is_shown = |it: &Character| {
        !world.is_concealed(it)
            && !matches!(it.class_def(rules).relevance, Relevance::Team | Relevance::Owner)
    };
    world.hitboxes().iter().any(|body| {
        body.feet.distance(character.position()) < range
            && body.alive
            && !body.object
            && are_enemies(me, body.who)
            && world.character_of(body.who.actor).is_some_and(is_shown)
            && body.is_in_sight_of(character.eye(rules), space)
    })
}

fn are_enemies(one: Instigator, other: Instigator) -> bool {
    !one.is(other) && !one.is_ally_of(other)
}
