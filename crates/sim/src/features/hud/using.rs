//! Using a marker, and choosing from a menu.

use gavel_protocol::{
    Blocker, BlockerKind, Cause, Event, Marker, MarkerUse, Op, PlayerId, Refusal, Tick, Widget,
    WidgetId, WidgetKind, to_metres,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::world::{Shown, Viewers, shown_to};
use crate::{Audience, Hook, World, defs::Verb};

/// How far a player may move while it uses a marker, in metres.
const LEEWAY: f32 = 0.75;
/// Sight is judged from this far above a marker, which the floor would otherwise hide.
const LIFT: Vec3 = Vec3::new(0.0, 0.5, 0.0);

/// A use that is under way.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Use {
    marker: WidgetId,
    from: Vec3,
    until: Tick,
}

fn find(world: &World, player: PlayerId, id: WidgetId, what: &str) -> Result<Shown, Blocker> {
    let found = shown_to(world, player).find(|it| it.id == id).cloned();
    found.ok_or_else(|| Blocker::new(BlockerKind::Target, format!("{what} that is shown")))
}

/// The marker's use, and the player's feet, if it is near enough.
fn reach<'a>(
    world: &World,
    player: PlayerId,
    widget: &'a Widget,
) -> Result<(&'a MarkerUse, Vec3), Blocker> {
    let (WidgetKind::Marker(marker @ Marker { usage: Some(usage), .. }), Some(character)) =
        (&widget.kind, world.character(player))
    else {
        return Err(Blocker::new(BlockerKind::Target, "a marker that can be used"));
    };
    let at = marker.on.and_then(|it| world.entity(it)).map_or(marker.at, |it| it.position);
    let (at, feet, most) = (to_metres(at), character.position(), marker.reach());
    let far = |term, have: f32, most: f32| {
        let far = Blocker::new(BlockerKind::Range, &widget.name);
        if have > most { Err(far.with_term(term, have, Op::AtMost, most)) } else { Ok(()) }
    };
    far("distance", (feet - at).with_y(0.0).length(), most)?;
    far("height", (feet.y - at.y).abs(), Marker::REACH_UP)?;
    // A wide one is an area, in which there may be cover. An entity's own box may be in the way.
    let needs_sight = marker.radius <= Marker::REACH && marker.on.is_none();
    let body = character.hitbox(Some(player), &world.game.rules);
    if needs_sight && !body.is_reachable_from(at + LIFT, world.space()) {
        return Err(Blocker::new(BlockerKind::Sight, &widget.name));
    }
    Ok((usage, feet))
}

pub(super) fn begin(world: &mut World, player: PlayerId, id: WidgetId) -> Result<(), Blocker> {
    let Shown { widget, listener, .. } = find(world, player, id, "a marker")?;
    let (usage, from) = reach(world, player, &widget)?;
    if world.features().hud.uses.contains_key(&player) {
        return Err(Blocker::new(BlockerKind::Busy, "another use"));
    }
    world.spend_charge(player, Verb::UseMarker.id())?;
    world.ask(listener, &Hook::MayUse(player, widget.name.clone())).verdict()?;
    if usage.ticks == 0 {
        return world.ask(listener, &Hook::Use(player, widget.name.clone())).verdict();
    }
    let (since, until) = (world.tick(), world.tick().after(usage.ticks));
    let progress = Widget {
        // No widget of a mode's has an empty name.
        name: String::new(),
        label: Some(usage.prompt.clone()),
        kind: WidgetKind::Use { marker: id, since, until },
        ..Widget::clone(&widget)
    };
    world.api(Cause::Mode).show(Viewers::Player(player), progress, None)?;
    world.features_mut().hud.uses.insert(player, Use { marker: id, from, until });
    Ok(())
}

pub(super) fn end(world: &mut World, player: PlayerId) {
    let state = &mut world.features_mut().hud;
    state.uses.remove(&player);
    state.hide(Viewers::Player(player), |it| it.widget.name.is_empty());
}

/// Completes each use whose time has come, and breaks off any that something is in the way of.
pub(crate) fn step(world: &mut World) {
    for (player, using) in world.features().hud.uses.clone() {
        let result = match go_on(world, player, using) {
            Ok(_) if !world.tick().has_reached(using.until) => continue,
            Ok(it) => {
                let hook = Hook::Use(player, it.widget.name.clone());
                world.ask(it.listener, &hook).verdict().map_err(|it| vec![it])
            }
            Err(blockers) => Err(blockers),
        };
        end(world, player);
        if let Err(blockers) = result {
            let refusal = Refusal::new(Verb::UseMarker.name(), blockers);
            let to = Audience::Only([Some(player), None]);
            world.emit(to, Event::Refused { intent: None, refusal });
        }
    }
}

fn go_on(world: &mut World, player: PlayerId, using: Use) -> Result<Shown, Vec<Blocker>> {
    let gate = world.with_character(player, |me, cx| me.gate_living(Verb::UseMarker.id(), cx));
    crate::character::verdict(gate.unwrap_or_default())?;
    let shown = find(world, player, using.marker, "a marker").map_err(|it| vec![it])?;
    let (_, feet) = reach(world, player, &shown.widget).map_err(|it| vec![it])?;
    if feet.distance(using.from) > LEEWAY {
        return Err(vec![Blocker::new(BlockerKind::Footing, "to stand still")]);
    }
    Ok(shown)
}

pub(super) fn choose(
    world: &mut World,
    player: PlayerId,
    id: WidgetId,
    index: usize,
) -> Result<(), Blocker> {
    let Shown { widget, listener, .. } = find(world, player, id, "a menu")?;
    let choices = if let WidgetKind::Menu { choices } = &widget.kind { &choices[..] } else { &[] };
    let unknown = || Blocker::new(BlockerKind::Unknown, format!("choice {index}"));
    let choice = choices.get(index).ok_or_else(unknown)?;
    choice.locked.clone().map_or(Ok(()), Err)?;
    if !world.is_playing(player) {
        return Err(Blocker::new(BlockerKind::Footing, "one who plays"));
    }
    world.spend_charge(player, Verb::Choose.id())?;
    let hook = Hook::Choose { player, menu: widget.name.clone(), choice: choice.name.clone() };
    world.ask(listener, &hook).verdict()
}
