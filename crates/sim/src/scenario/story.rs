//! What scenarios order and expect of conversations, puzzles, trials and cutscenes.

use gavel_protocol::{Ending, Intent, PlayerId, Winner};

use super::{check::Member, orders::Ask, want::Want};
use crate::{
    MatchOutcome, World,
    data::Value,
    defs::{Story, Verb, choice_id},
    features::hooks,
    world::Datum,
};

/// A name of the kind that its key says.
pub(super) fn name(value: Value, story: &Story) -> Option<Want> {
    let known: Vec<&str> = match value.key() {
        "node" => story.dialogues.iter().flat_map(|(_, it)| it.nodes.names()).collect(),
        "trial" => story.trials.names().collect(),
        "cutscene" => story.cutscenes.names().collect(),
        "result" => vec!["won", "lost", "drawn", "abandoned"],
        _ => Ending::KEYS.into(),
    };
    Want::name(value, value.key(), known)
}

/// The intent of `reply` or `guess`, for [`complete`] to finish.
pub(super) fn intent(value: Value, story: &Story) -> Option<Intent> {
    if value.key() == "guess" {
        return Some(Verb::Guess.intent());
    }
    let nodes = story.dialogues.iter().flat_map(|(_, it)| it.nodes.iter());
    let known = nodes.flat_map(|(_, node)| &node.choices).map(|choice| choice.name.as_str());
    Want::name(value, "choice", known)?;
    Some(Verb::Reply.intent().with_detail(choice_id(value.text()?)))
}

/// Fills in what a client would read from its last step or puzzle.
pub(super) fn complete(ask: &Ask, player: PlayerId, world: &World) -> Intent {
    let intent = ask.intent;
    if let Some(name) = &ask.shown {
        return super::modes::complete(intent, name, player, world);
    }
    if !ask.guess.is_empty() {
        return intent
            .with_detail(hooks::spell_guess(world, player, &ask.guess).unwrap_or(u32::MAX));
    }
    let is_open = intent.action == Verb::Reply.id() && intent.subject == 0;
    world.dialogue(player).filter(|_| is_open).map_or(intent, |it| intent.with_subject(it.number))
}

fn named(name: Option<&str>) -> Datum {
    name.map_or(Datum::Nothing, Datum::name)
}

pub(super) fn node(who: &Member) -> Datum {
    named(who.actor.player.and_then(|it| who.world.dialogue(it)).map(|it| it.node.as_str()))
}

pub(super) fn choice(name: String) -> impl Fn(&Member) -> Datum {
    move |who| named(who.actor.player.and_then(|it| hooks::choice_status(who.world, it, &name)))
}

pub(super) fn trial(who: &Member) -> Datum {
    named(who.actor.player.and_then(|it| who.world.trial(it)).map(|it| it.trial.as_str()))
}

pub(super) fn cutscene(world: &World) -> Datum {
    named(world.cutscene().map(|it| it.cutscene.as_str()))
}

pub(super) fn result(world: &World) -> Datum {
    let abandoned = world.result().filter(|it| it.outcome == MatchOutcome::Abandoned);
    let shown = world.status().winner.map(|winner| match winner {
        Winner::Nobody => "lost",
        Winner::Draw => "drawn",
        Winner::Player(_) | Winner::Team(_) => "won",
    });
    named(shown.or(abandoned.map(|_| "abandoned")))
}
