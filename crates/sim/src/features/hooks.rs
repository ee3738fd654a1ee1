//! Where the world calls the features, and in which order.

use gavel_protocol::{Actor, Cause, EntityId, EntityView, PlayerId, SoundKind, StoryEvent};
use glam::Vec3;

use super::{
    Kind, areas, carrying,
    character_hooks::FeatureSignal,
    cutscenes, dialogue, hud, inventory,
    menus::{self, defs::Menu},
    pickups::{self, Collectible},
    projectiles, props, puzzles, scripts, spawners, stealth, story, timers, trials,
    weapons::{self, defs::DropPolicy},
    zones,
};
use crate::{
    Body, Character, Feature, Rules, Spawn, StepPhase, World,
    character::Instigator,
    defs::{AbilityDef, Outcome, Prefab, Relevance},
    world::{Before, Entity, Owner},
};

// The hooks that one feature answers by itself.
pub(crate) use super::{
    areas::leave as leave_area,
    cutscenes::is_due as is_play_suspended,
    dialogue::choice_status,
    hud::public_recap,
    pickups::team_of as unshown_team,
    projectiles::launch,
    puzzles::spell_guess,
    scripts::{ScriptState, call as call_script, created, script_of},
    story::{EVENT_KINDS as STORY_EVENT_KINDS, describe as describe_story},
    weapons::{give as give_weapon, outfit as starting_weapons, return_weapon as weapon_discarded},
};

/// With a feature, it is skipped in a game that does not use that. Without one, it has nothing to
/// do unless somebody has asked for it or is in it.
type Step = (Option<Feature>, fn(&mut World));

/// The features' share of one phase of a tick.
pub(crate) fn step(world: &mut World, phase: StepPhase) {
    let steps: &[Step] = match phase {
        StepPhase::Input | StepPhase::Commands | StepPhase::Signals => &[],
        StepPhase::Projectiles => {
            &[(Some(Feature::Projectiles), projectiles::step), (Some(Feature::Props), props::step)]
        }
        StepPhase::Areas => &[(Some(Feature::Areas), areas::step)],
        StepPhase::Items => &[
            (Some(Feature::Pickups), pickups::move_items),
            (None, pickups::collect_items),
            // Objects are let go before any is grabbed, so nobody ever has two.
            (Some(Feature::Carrying), carrying::step),
            (None, carrying::grant_grabs),
            (Some(Feature::Menus), menus::step),
            (Some(Feature::Inventory), inventory::step),
        ],
        StepPhase::Match => &[
            (None, cutscenes::step),
            (None, dialogue::step),
            (None, puzzles::step),
            (None, trials::step),
            (None, timers::step),
            (None, hud::step),
            (None, hud::markers::step),
            (Some(Feature::Scripts), scripts::step),
            (Some(Feature::Zones), zones::step),
        ],
        StepPhase::Spawners => &[(Some(Feature::Spawners), spawners::step)],
        StepPhase::Settling => &[(Some(Feature::Stealth), stealth::step), (None, hud::publish)],
    };
    for &(feature, step) in steps {
        if feature.is_none_or(|it| world.game.rules.uses(it)) {
            step(world);
        }
    }
}

/// Sets an entity's kind and definition in its view, and tells who may know of it.
pub(crate) fn fill_view(
    entity: &Entity,
    view: &mut EntityView,
    rules: &Rules,
) -> Option<Relevance> {
    Some(match &entity.kind {
        Kind::Pawn(_) => return None,
        Kind::Plain(it) => it.fill_view(entity, view, rules),
        Kind::Lying(it) => it.fill_view(view, rules),
        Kind::Loose(it) => it.fill_view(view),
        Kind::Projectile(it) => it.fill_view(entity, view, rules),
        Kind::Area(it) => it.fill_view(entity, view, rules),
    })
}

/// None if there is no room for it there.
pub(crate) fn spawn(
    world: &mut World,
    spawn: &Spawn,
    owner: Option<Instigator>,
) -> Option<EntityId> {
    let at = spawn.at;
    let thing = match spawn.prefab {
        Prefab::Plain(def) => {
            let entity = world.new_plain(def, at).owned_by(owner);
            let entity = Entity { yaw: spawn.yaw, team: spawn.team.or(entity.team), ..entity };
            let id = world.entities_mut().insert(entity);
            world.refresh_obstacles();
            created(world, id);
            return Some(id);
        }
        Prefab::Character(class) => return world.create_character(class, spawn, owner),
        Prefab::Loose(def) => return carrying::place(world, def, at),
        Prefab::Area(def) => {
            return Some(areas::leave(
                world,
                def,
                at + Vec3::Y * 0.1,
                crate::defs::HitContext { by: owner, ..Default::default() },
                Cause::Hazard(def),
            ));
        }
        Prefab::Pickup(pickup) => Collectible::Pickup(pickup),
        Prefab::Stack(item, count) => Collectible::Stack { item, count },
        Prefab::Weapon(def) => {
            Body::item_at(world.space(), at)?;
            Collectible::Weapon(weapons::issue(world, def))
        }
    };
    Some(pickups::place(world, thing, Body::item_at(world.space(), at)?))
}

pub(crate) fn entity_removed(world: &mut World, entity: Entity) {
    spawners::release(world, entity.spawner);
    match entity.kind {
        Kind::Plain(_) => world.refresh_obstacles(),
        Kind::Lying(it) => pickups::dispose(world, it.thing),
        Kind::Loose(it) => carrying::removed(world, &it),
        Kind::Pawn(_) | Kind::Projectile(_) | Kind::Area(_) => {}
    }
}

pub(crate) fn resolve_signal(world: &mut World, who: Instigator, signal: FeatureSignal) {
    match signal {
        FeatureSignal::Gasped => stealth::sound_breath(world, SoundKind::Gasp, who.actor),
        FeatureSignal::Pinned { prop, at } => props::block_prop(world, who, prop, at),
        FeatureSignal::Touched { prop, index } => props::touch_prop(world, who.actor, prop, index),
        FeatureSignal::Held { prop, index } => props::finish_hold(world, who.actor, prop, index),
        FeatureSignal::Threw { from, velocity } => carrying::throw(world, who, from, velocity),
    }
}

pub(crate) fn signals_resolved(world: &mut World) {
    if world.game.rules.uses(Feature::Projectiles) {
        projectiles::trim(world);
    }
}

/// An ability's pulse is due. Tells whether a feature has carried it out.
pub(crate) fn ability_released(world: &mut World, by: Instigator, def: &AbilityDef) -> bool {
    def.item.inspect(|&item| inventory::finish_use(world, by, item)).is_some()
}

pub(crate) fn level_shot(world: &mut World, who: Actor, hit: crate::Hit) {
    hit.prop.into_iter().for_each(|prop| props::shoot_prop(world, who, prop));
}

/// Carries out those outcomes that are a feature's.
pub(crate) fn apply_outcome(
    world: &mut World,
    outcome: &Outcome,
    (on, context): (Option<Actor>, crate::defs::HitContext),
    cause: Cause,
) {
    match (outcome, on, on.and_then(|it| it.player)) {
        (&Outcome::Play { prop, play }, ..) => props::play_prop(world, prop, play, on),
        (&Outcome::Give { item, ref count }, ..) => {
            let count = world.amount(count, context) as u16;
            inventory::give(world, on, item, count, cause)
        }
        (&Outcome::Take { item, ref count }, Some(who), _) => {
            let count = world.amount(count, context) as u16;
            _ = inventory::take_items(world, who, item, count)
        }
        (&Outcome::Journal(entry), Some(who), _) => menus::write_journal(world, who, entry),
        (&Outcome::Trial(trial), _, Some(player)) => trials::begin_trial(world, player, trial),
        (&Outcome::Cutscene(cutscene), ..) => cutscenes::queue_cutscene(world, cutscene, on),
        _ => {}
    }
}

pub(crate) fn died(world: &mut World, owner: Owner, cause: Cause) {
    inventory::died(world, owner, cause);
    weapons::release_weapons(world, owner, |def| def.on_death);
    pickups::drop_loot(world, owner);
}

/// A pawn leaves the world, alive or dead.
pub(crate) fn despawning(world: &mut World, owner: Owner) {
    weapons::release_weapons(world, owner, |_| DropPolicy::Pool);
}

/// A player is about to leave, or go to watch.
pub(crate) fn stopping_play(world: &mut World, player: PlayerId) {
    inventory::drop_key_items(world, player);
}

/// A player leaves, and its abilities have ended.
pub(crate) fn leaving(world: &mut World, player: PlayerId) {
    weapons::release_weapons(world, player.into(), |def| def.on_leave);
}

pub(crate) fn character_removed(world: &mut World, owner: Owner) {
    inventory::forget(world, owner);
    stealth::forget(world, owner);
    owner.player().into_iter().for_each(|player| hud::forget(world, player));
}

/// Tells a player what it would know if it had been there from the start.
pub(crate) fn recap(world: &mut World, player: PlayerId) {
    hud::recap(world, player);
    let news = (puzzles::solved(world).chain(cutscenes::recap(world, player)))
        .chain(world.dialogue(player).cloned().map(StoryEvent::Dialogue))
        .chain(world.puzzle(player).cloned().map(StoryEvent::Puzzle))
        .chain(world.trial(player).cloned().map(StoryEvent::Trial));
    for news in news.collect::<Vec<_>>() {
        story::emit_to(world, player, news);
    }
}

/// The world has been emptied for a new stage of the match.
pub(crate) fn reset(world: &mut World) {
    *world.features_mut() = Default::default();
    props::start_props(world);
}

/// A stage in which there is play begins.
pub(crate) fn populate(world: &mut World) {
    spawners::reset_spawners(world);
    areas::place_hazards(world);
}

/// Nothing more is to be hit.
pub(crate) fn play_ended(world: &mut World) {
    world.remove_all::<projectiles::Projectile>();
}

/// Whether a character has a menu open that means that its player is away.
pub(crate) fn is_paused(character: &Character, rules: &Rules) -> bool {
    rules.uses(Feature::Menus)
        && matches!(character.menu(rules), Some(Menu::Pause | Menu::Settings))
}

/// The first part of a reload. Returns the characters that no longer have a place in the level.
pub(crate) fn migrate_level(world: &mut World, before: &Before) -> Vec<Owner> {
    weapons::write_off_lost(world, before);
    props::migrate_props(world, before);
    spawners::migrate_spawners(world, before)
}

/// The last part of a reload, when the characters fit the new game.
pub(crate) fn migrate_rest(world: &mut World, before: &Before) {
    pickups::migrate(world, before);
    carrying::migrate(world, before);
    areas::migrate_hazards(world, before);
    cutscenes::migrate_cutscene(world);
    dialogue::migrate(world, before);
    puzzles::migrate(world, before);
    trials::migrate(world);
}
