//! The values that a HUD shows. They are worked out afresh for each frame, so nothing is left
//! over from an earlier life.

use gavel_protocol::{AbilityId, AttributeId, EffectId, Moment, PropId, Tick};
use gavel_sim::{Character, Cover, Prompt, Stage, Traversal, Weapon, defs::Posture};

use super::ThingsHud;
use crate::core::{Story, match_state::MatchState};

/// The own character as predicted. Times are seconds. Names are in the game's `Rules`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hud {
    pub alive: bool,
    pub posture: Posture,
    pub traversal: Option<Traversal>,
    /// Its seat or hiding place.
    pub occupies: Option<PropId>,
    /// None unless it is in a hiding place.
    pub cover: Option<Cover>,
    /// The share of a full breath that is left to hold.
    pub breath: f32,
    /// In beats a minute; 0 unless it lives.
    pub heart_rate: f32,
    /// One for each pool: health, mana, stamina and the game's own.
    pub bars: Vec<Bar>,
    pub abilities: Vec<AbilityHud>,
    pub effects: Vec<EffectHud>,
    /// In the order of their slots.
    pub weapons: Vec<Weapon>,
    pub held: Option<Weapon>,
    /// The prop that can be used, or is being.
    pub prompt: Option<Prompt>,
    pub things: ThingsHud,
    /// While dead: how long until a respawn may be asked for.
    pub respawn_in: Option<f32>,
    /// How long the match's stage has left, if its clock is running.
    pub stage_ends_in: Option<f32>,
    pub story: Story,
    /// How long the open puzzle refuses guesses.
    pub puzzle_locked_for: Option<f32>,
    /// None without a time limit, and during a cutscene, when the trial's clock stands still.
    pub trial_ends_in: Option<f32>,
    pub shot_ends_in: Option<f32>,
    pub cutscene_ends_in: Option<f32>,
}

/// A pool.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bar {
    pub pool: AttributeId,
    pub value: f32,
    pub max: f32,
}

/// One of the class's abilities.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityHud {
    pub ability: AbilityId,
    /// It has a charge, and its cost can be paid.
    pub ready: bool,
    pub charges: u8,
    pub cooldown: f32,
    /// While it is under way: its stage, and how long that has left.
    pub stage: Option<(Stage, f32)>,
}

/// An effect on the character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EffectHud {
    pub effect: EffectId,
    pub stacks: u8,
    /// None for an endless one.
    pub ends_in: Option<f32>,
}

impl Hud {
    pub(super) fn fill(&mut self, me: Option<&Character>, game: &MatchState, server_time: Moment) {
        let (rules, rate) = (&*game.rules, game.rules.tick_rate());
        let on_server =
            |at: Tick| Moment::at(at).ticks_since(server_time).max(0.0) / rate.hz() as f32;
        self.respawn_in =
            game.roster.get(&game.player).and_then(|info| info.respawn_at).map(on_server);
        self.stage_ends_in = game.status.ends_at.map(on_server);
        let Story { puzzle, trial, cutscene, .. } = &game.story;
        self.puzzle_locked_for = puzzle.as_ref().and_then(|it| it.locked_until).map(on_server);
        let running = trial.as_ref().filter(|_| cutscene.is_none());
        self.trial_ends_in = running.and_then(|it| it.ends_at).map(on_server);
        self.shot_ends_in = cutscene.as_ref().map(|it| on_server(it.shot.ends_at));
        self.cutscene_ends_in = cutscene.as_ref().map(|it| on_server(it.view.ends_at));
        if self.story != game.story {
            self.story.clone_from(&game.story);
        }
        self.alive = me.is_some_and(Character::is_alive);
        self.posture = me.map(Character::posture).unwrap_or_default();
        self.traversal = me.and_then(Character::traversal);
        self.occupies = me.and_then(Character::occupies);
        self.cover = me.and_then(Character::cover);
        self.breath = me.map_or(0.0, Character::breath);
        self.heart_rate = me.map_or(0.0, |me| me.heart_rate(rules));
        self.held = me.and_then(Character::held_weapon).cloned();
        self.things.fill(me, game);
        self.bars.clear();
        self.abilities.clear();
        self.effects.clear();
        self.weapons.clear();
        let Some(me) = me.filter(|me| me.entity().is_some()) else { return };

        let left = |until: Tick| rate.seconds(me.clock().until(until));
        let pools = rules.attributes().iter().filter(|(_, def)| def.pool.is_some());
        self.bars.extend(pools.map(|(pool, _)| Bar {
            pool,
            value: me.attribute(pool, rules),
            max: me.maximum(pool, rules),
        }));
        self.abilities.extend(me.abilities(rules).iter().map(|&ability| {
            let running = me.activations().iter().find(|it| it.ability() == ability);
            AbilityHud {
                ability,
                ready: me.is_ready(ability, rules),
                charges: me.charges(ability, rules),
                cooldown: rate.seconds(me.cooldown_left(ability, rules)),
                stage: running.map(|it| (it.stage(), left(it.until()))),
            }
        }));
        self.effects.extend(me.effects().iter().map(|it| EffectHud {
            effect: it.effect,
            stacks: it.stacks,
            ends_in: it.until.map(left),
        }));
        self.weapons.extend_from_slice(me.weapons());
    }
}
