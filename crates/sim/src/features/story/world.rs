//! What dialogues, puzzles, trials and cutscenes all ask of the world.

use gavel_protocol::{Actor, Cause, Ending, Event, PlayerId, PropId, StoryEvent};

use crate::{
    Audience, World,
    defs::{Facts, Outcome, Verb},
};

/// How often locks and progress are told anew, as a term may change on every tick.
const REFRESH_SECONDS: f32 = 0.25;

/// Whether locks and progress are told anew in this tick.
pub(crate) fn is_refresh_due(world: &World) -> bool {
    world.tick().0.is_multiple_of(world.game.rules.tick_rate.ticks(REFRESH_SECONDS).max(1))
}

/// The player's pawn, living or dead.
fn pawn_of(world: &World, player: PlayerId) -> Option<Actor> {
    Some(Actor { entity: world.character(player)?.entity()?, player: Some(player) })
}

pub(crate) fn facts_of(world: &World, player: PlayerId) -> Facts<'_> {
    world.facts(pawn_of(world, player))
}

pub(crate) fn apply_to_pawn(
    world: &mut World,
    player: Option<PlayerId>,
    outcomes: &[Outcome],
    cause: Cause,
) {
    world.apply_outcomes(outcomes, player.and_then(|it| pawn_of(world, it)), cause);
}

/// Puts the player's character in the state that `leave` ends.
pub(crate) fn join(world: &mut World, player: PlayerId, leave: Verb) {
    world.with_character(player, |character, cx| {
        let scene = cx.rules.states.iter().find(|(_, def)| def.exits.contains(&leave.id()));
        scene.into_iter().for_each(|(state, _)| character.enter(state, cx));
        // Nobody enters a trial by choice.
        if leave != Verb::LeaveTrial {
            character.note_transition(cx.rules);
        }
    });
}

pub(crate) fn leave(world: &mut World, player: PlayerId, leave: Verb) {
    world.with_character(player, |character, cx| {
        character.exit_by(leave.id(), cx.rules);
        character.refresh(cx);
    });
}

/// Why the player cannot go on at `prop` with what the first of `verbs` began.
pub(crate) fn hindrance(
    world: &mut World,
    player: PlayerId,
    verbs: (Verb, Verb),
    prop: PropId,
) -> Option<Ending> {
    let found = world.with_character(player, |character, cx| character.hindrance(verbs, prop, cx));
    let is_over = !world.is_under_way();
    found.unwrap_or(Some(Ending::Left)).or(is_over.then_some(Ending::Interrupted))
}

pub(crate) fn emit_to(world: &mut World, player: PlayerId, news: StoryEvent) {
    let of = Some(player);
    world.emit(Audience::Only([of, None]), Event::Story { of, news: Box::new(news) });
}

pub(crate) fn broadcast(world: &mut World, news: StoryEvent) {
    world.emit(Audience::Everyone, Event::Story { of: None, news: Box::new(news) });
}
