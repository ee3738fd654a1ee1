//! What scenarios order and expect of a mode: its rounds, its winner and its widgets.

use gavel_protocol::{Intent, PlayerId, RoundStage, WidgetKind, Winner};

use super::{cast::Scope, check::Member, want::Want};
use crate::{World, data::Value, defs::Verb, world::Datum};

/// Aims `intent` at the marker, or the choice, that the player is shown by this name. If there is
/// none, the world refuses it.
pub(super) fn complete(intent: Intent, name: &str, player: PlayerId, world: &World) -> Intent {
    let found = world.widgets(player).find_map(|(id, widget)| {
        let index = match (&widget.kind, intent.action == Verb::Choose.id()) {
            (WidgetKind::Menu { choices }, true) => choices.iter().position(|it| it.name == name),
            (_, is_a_choice) => (!is_a_choice && widget.name == name).then_some(0),
        };
        Some(intent.with_detail(id.0).with_subject(index? as u16))
    });
    found.unwrap_or(intent)
}

pub(super) fn round_stage(value: Value) -> Option<Want> {
    Want::name(value, "stage of a round", RoundStage::NAMED.iter().map(|it| it.0))
}

pub(super) fn time_left(world: &World) -> Datum {
    let seconds = |at| world.game().rules().tick_rate().seconds(world.tick().until(at));
    world.clock_ends_at().map(seconds).map_or(Datum::Nothing, Datum::Number)
}

/// A team, or one of the cast.
pub(super) fn side(value: Value, scope: Scope) -> Option<Want> {
    Want::name(value, "team or character", scope.rules.teams.names().chain(scope.names()))
}

pub(super) fn name_of(winner: Option<Winner>, world: &World) -> Datum {
    match winner {
        Some(Winner::Team(team)) => Datum::name(world.game().rules().teams.name(team)),
        Some(Winner::Player(id)) => {
            world.info(id).map_or(Datum::Nothing, |it| Datum::name(&it.name))
        }
        Some(Winner::Draw | Winner::Nobody) | None => Datum::Nothing,
    }
}

pub(super) fn is_shown(name: String) -> impl Fn(&Member) -> Datum {
    move |who| {
        let mut shown = who.actor.player.into_iter().flat_map(|it| who.world.widgets(it));
        Datum::Flag(shown.any(|(_, widget)| widget.name == name))
    }
}
