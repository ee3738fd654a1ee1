//! A server answers an intent whose target its player is not shown as if there were no such
//! target. So does a scenario.

use std::sync::Arc;

use gavel_protocol::{BlockerKind, EntityId, PlayerId, to_metres};
use glam::Vec3;

use super::{Run, player};
use crate::{
    Character, TickInput, World, defs::Relevance, inspection::Subject, scenario::orders::Ask,
};

/// How high a thing on the ground is seen, in metres.
const THING_HEIGHT: f32 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visibility {
    Shown,
    /// Only the level hides it. A match shows it a little before and after it is in sight.
    Occluded,
    Withheld,
}

impl Run<'_> {
    /// `target`, or nobody if the character at `who` in the cast would not be shown it.
    pub(super) fn vetted(&self, target: EntityId, who: usize, ask: &Ask) -> EntityId {
        let copy = self.after_directives();
        let expects_sight = ask.refused.as_ref().is_some_and(|it| it.has_kind(BlockerKind::Sight));
        match visibility(copy.as_ref().unwrap_or(&self.world), player(who), target) {
            Visibility::Shown => target,
            Visibility::Occluded if expects_sight => target,
            Visibility::Occluded | Visibility::Withheld => EntityId::NOBODY,
        }
    }

    /// The world after the orders that come before the next tick's intents, if there are any.
    fn after_directives(&self) -> Option<World> {
        let directives = Some(&self.next.directives).filter(|it| !it.is_empty())?.clone();
        let mut copy = World::load(Arc::clone(&self.scenario.game), &self.world.save()).ok()?;
        copy.step(&TickInput { directives, ..TickInput::default() });
        Some(copy)
    }
}

fn visibility(world: &World, player: PlayerId, target: EntityId) -> Visibility {
    let (game, subjects) = (world.game(), world.subjects());
    let (rules, interest) = (game.rules(), game.interest());
    let Some(it) = subjects.iter().find(|it| it.view.id == target) else {
        return Visibility::Shown;
    };
    if !game.hides_anything() || it.relevance == Relevance::Always || it.owner == Some(player) {
        return Visibility::Shown;
    }
    let Some(me) = world.character(player).filter(|me| me.entity().is_some()) else {
        return Visibility::Withheld;
    };
    let feet = to_metres(it.view.position);
    let is_within = |range: Option<f32>| range.is_none_or(|it| feet.distance(me.position()) <= it);
    let is_of_team = it.team.is_some() && it.team == me.team();
    let is_near = is_within(interest.range) && !me.is_shut_in(rules);
    match it.relevance {
        Relevance::Owner => Visibility::Withheld,
        _ if is_of_team && is_within(interest.team_range) => Visibility::Shown,
        Relevance::Sight if interest.fog && is_near && !is_of_team => {
            // As in a match, cover that either could see over by jumping hides nothing.
            let jump = |it: &Character| it.class_def(rules).jump_rise(f32::INFINITY);
            let eyes = [0.0, jump(me)].map(|rise| world.above(me.eye(rules), rise));
            let space = me.occupies().map_or(world.space(), |it| world.space().without(it));
            let other = world.find_character(Subject::Entity(target));
            let is_seen = |eye| match other {
                Some(other) => {
                    let body = other.hitbox(it.owner, rules);
                    let top = world.above(other.eye(rules), jump(other));
                    body.is_exposed_to(eye, space) || space.is_clear(eye, top)
                }
                None => space.is_clear(eye, feet + Vec3::Y * THING_HEIGHT),
            };
            if eyes.into_iter().any(is_seen) { Visibility::Shown } else { Visibility::Occluded }
        }
        Relevance::Sight if interest.fog => Visibility::Withheld,
        Relevance::Sight | Relevance::Distance if is_near => Visibility::Shown,
        Relevance::Always | Relevance::Team | Relevance::Sight | Relevance::Distance => {
            Visibility::Withheld
        }
    }
}
