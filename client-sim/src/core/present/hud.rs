//! The values that a HUD shows. They are worked out afresh for each frame, so nothing is left
//! over from an earlier life.

use gavel_protocol::{AbilityId, AttributeId, Buttons, EffectId, Moment, PropId, Tick, WeaponId};
use gavel_sim::{
    Character, Cover, Rules, Stage, Traversal, Weapon,
    defs::{Lifetime, Posture, Target, WeaponUse},
};
use serde::Serialize;

use super::{Prompt, ThingsHud};
use crate::{
    core::{Story, match_state::MatchState},
    session::name_controls,
    view::title,
};

/// A shorter activity would only flicker.
const LEAST_SHOWN_SECONDS: f32 = 0.25;

/// The own character as predicted. Times are seconds, and each `name` is ready to show.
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
    pub weapons: Vec<WeaponHud>,
    pub held: Option<Weapon>,
    pub cast: Option<Cast>,
    /// How far the ability or weapon that is being held is charged, from 0 to 1.
    pub charge: Option<f32>,
    /// How many degrees from the aim the next shot of the weapon in hand may stray.
    pub spread: f32,
    /// What the use key would do, or is doing.
    pub prompt: Option<Prompt>,
    pub things: ThingsHud,
    /// While dead: how long until a respawn may be asked for.
    pub respawn_in: Option<f32>,
    /// How long the match's stage has left, if its clock is running.
    pub stage_ends_in: Option<f32>,
    /// The same for the stage of the round, in a match that has rounds.
    pub round_ends_in: Option<f32>,
    pub story: Story,
    /// How long the open puzzle refuses guesses.
    pub puzzle_locked_for: Option<f32>,
    /// None without a time limit, and during a cutscene, when the trial's clock stands still.
    pub trial_ends_in: Option<f32>,
    pub shot_ends_in: Option<f32>,
    pub cutscene_ends_in: Option<f32>,
}

/// A pool.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Bar {
    pub pool: AttributeId,
    /// The pool's name in the game's data.
    pub key: String,
    pub name: String,
    pub value: f32,
    pub max: f32,
}

/// One of the character's abilities.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct AbilityHud {
    pub ability: AbilityId,
    /// Its name in the game's data.
    pub key: String,
    pub name: String,
    pub kind: AbilityKind,
    /// An event starts it, and no intent.
    pub triggered: bool,
    /// The held control that starts it. It then needs no key of its own.
    #[serde(skip)]
    pub button: Option<Buttons>,
    /// The [named control](crate::session::CONTROLS) that starts it, such as `jump` or `ability_1`.
    pub control: Option<&'static str>,
    /// It charges until the player lets go.
    pub holds: bool,
    /// From 0 to 1, while it is being held.
    pub charge: Option<f32>,
    /// Such as `20 mana`.
    pub cost: String,
    /// It has a charge, and its cost can be paid.
    pub ready: bool,
    pub charges: u8,
    pub max_charges: u8,
    /// How long its cooldown has left, and how long that takes in all.
    pub cooldown: f32,
    pub cooldown_total: f32,
    /// The share of the cooldown that is left.
    pub waiting: f32,
    /// While it is under way: its stage, and how long that has left.
    pub stage: Option<(Stage, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum AbilityKind {
    Attack,
    Aid,
    Other,
}

/// An effect on the character.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct EffectHud {
    pub effect: EffectId,
    /// Its name in the game's data.
    pub key: String,
    pub name: String,
    pub stacks: u8,
    /// None for an endless one.
    pub ends_in: Option<f32>,
    pub duration: Option<f32>,
    /// The share of its duration that is left.
    pub left: f32,
}

/// A weapon that the character carries.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct WeaponHud {
    pub weapon: WeaponId,
    /// Its name in the game's data.
    pub key: String,
    pub name: String,
    pub held: bool,
    /// It is thrown from its slot, and never held.
    pub thrown: bool,
    /// None if it needs no ammunition.
    pub loaded: Option<u16>,
    /// How many rounds it can hold.
    pub magazine_size: Option<u16>,
    /// None if it is never reloaded.
    pub reserve: Option<u16>,
    /// A quarter of its magazine is left, or less.
    pub low: bool,
    /// From 0 to 1, while it is being drawn.
    pub charge: Option<f32>,
}

/// A wind-up, a channel or a reload that is long enough for a progress bar.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Cast {
    pub name: String,
    /// From 0 to 1.
    pub progress: f32,
}

impl Hud {
    pub(super) fn fill(&mut self, me: Option<&Character>, game: &MatchState, server_time: Moment) {
        let (rules, rate) = (&*game.rules, game.rules.tick_rate());
        let on_server =
            |at: Tick| Moment::at(at).ticks_since(server_time).max(0.0) / rate.hz() as f32;
        self.respawn_in =
            game.roster.get(&game.player).and_then(|info| info.respawn_at).map(on_server);
        self.stage_ends_in = game.status.ends_at.map(on_server);
        self.round_ends_in = game.room_state.round().ends_at.map(on_server);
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
        self.cast = me.and_then(|me| cast(me, rules));
        self.charge =
            me.and_then(|me| me.activations().iter().find_map(|it| it.charge(me.clock(), rules)));
        self.spread = me.and_then(|me| spread(me, rules)).unwrap_or(0.0);
        self.things.fill(me, game);
        self.bars.clear();
        self.abilities.clear();
        self.effects.clear();
        self.weapons.clear();
        let Some(me) = me.filter(|me| me.entity().is_some()) else { return };

        let left = |until: Tick| rate.seconds(me.clock().until(until));
        let pools = rules.attributes().iter().filter(|(_, def)| def.pool.is_some());
        self.bars.extend(pools.map(|(pool, def)| Bar {
            pool,
            key: rules.attributes().name(pool).to_owned(),
            name: title(&def.name),
            value: me.attribute(pool, rules),
            max: me.maximum(pool, rules),
        }));
        self.abilities.extend(me.abilities(rules).iter().map(|&it| ability(it, me, rules)));
        name_controls(&mut self.abilities);
        self.effects.extend(me.effects().iter().map(|it| {
            let (def, ends_in) = (&rules.effects()[it.effect], it.until.map(left));
            let duration = ends_in.map(|left| match def.lifetime {
                Lifetime::Timed(ticks) => rate.seconds(ticks).max(left),
                Lifetime::Instant | Lifetime::Endless => left,
            });
            EffectHud {
                effect: it.effect,
                key: rules.effects().name(it.effect).to_owned(),
                name: title(&def.name),
                stacks: it.stacks,
                ends_in,
                duration,
                left: ends_in.zip(duration).map_or(1.0, |(left, whole)| (left / whole).min(1.0)),
            }
        }));
        self.weapons.extend(me.weapons().iter().map(|it| {
            let def = &rules.weapons()[it.def()];
            WeaponHud {
                weapon: it.def(),
                key: rules.weapons().name(it.def()).to_owned(),
                name: title(&def.name),
                held: me.held_weapon().is_some_and(|held| held.def() == it.def()),
                thrown: rules.slots()[def.slot].thrown,
                loaded: it.magazine(),
                magazine_size: def.magazine,
                reserve: def.reload.map(|_| it.reserve()),
                low: it.magazine().zip(def.magazine).is_some_and(|(left, size)| left <= size / 4),
                charge: charge(def.attack, me, rules),
            }
        }));
    }
}

fn ability(ability: AbilityId, me: &Character, rules: &Rules) -> AbilityHud {
    let (def, rate) = (&rules.abilities()[ability], rules.tick_rate());
    let costs = def.costs.iter();
    let costs = costs.map(|(pool, cost)| {
        format!("{} {}", cost.estimate(me, rules), rules.attributes()[*pool].name)
    });
    let running = me.activations().iter().find(|it| it.ability() == ability);
    let cooldown = me.cooldown_left(ability, rules);
    let total = def.cooldown.map_or(0, |it| it.ticks).max(cooldown);
    AbilityHud {
        ability,
        key: rules.abilities().name(ability).to_owned(),
        name: title(&def.name),
        kind: match def.aimed {
            _ if def.is_attack() => AbilityKind::Attack,
            Some(_) => AbilityKind::Aid,
            None => AbilityKind::Other,
        },
        triggered: def.trigger.is_some(),
        button: def.button,
        control: None,
        holds: def.hold.is_some(),
        charge: charge(ability, me, rules),
        cost: costs.collect::<Vec<_>>().join(", "),
        ready: me.is_ready(ability, rules),
        charges: me.charges(ability, rules),
        max_charges: def.cooldown.map_or(1, |it| it.charges),
        cooldown: rate.seconds(cooldown),
        cooldown_total: rate.seconds(total),
        waiting: cooldown as f32 / total.max(1) as f32,
        stage: running.map(|it| (it.stage(), rate.seconds(me.clock().until(it.until())))),
    }
}

fn charge(ability: AbilityId, me: &Character, rules: &Rules) -> Option<f32> {
    me.activations().iter().find(|it| it.ability() == ability)?.charge(me.clock(), rules)
}

fn spread(me: &Character, rules: &Rules) -> Option<f32> {
    let attack = &rules.abilities()[rules.weapons()[me.held_weapon()?.def()].attack];
    let is_aiming = rules.animation_state(&me.view(None, rules)?).aiming;
    let spreads = attack.steps.iter().filter_map(|step| match &step.target {
        Target::Ray { scatter, .. } | Target::Projectile { scatter, .. } => {
            Some(scatter.spread(is_aiming).estimate(me, rules))
        }
        _ => None,
    });
    Some(spreads.reduce(f32::max)? + me.bloom(rules))
}

fn cast(me: &Character, rules: &Rules) -> Option<Cast> {
    me.activations().iter().find_map(|it| {
        let def = &rules.abilities()[it.ability()];
        let ticks = match it.stage() {
            // Its charge shows instead.
            Stage::WindUp if def.hold.is_some() => return None,
            Stage::WindUp => def.windup,
            // It lasts while its button is down, and its length is only a timeout.
            Stage::Channel if def.sustained && def.button.is_some() => return None,
            Stage::Channel => def.channel,
            Stage::Recovery => return None,
        };
        let name = match (def.weapon, def.item) {
            (Some((_, WeaponUse::Reload)), _) => "Reloading".to_owned(),
            // An attack has its animation.
            (Some(_), _) => return None,
            (None, Some(item)) => title(&rules.items()[item].name),
            (None, None) => title(&def.name),
        };
        let left = me.clock().until(it.until()).min(ticks);
        (rules.tick_rate().seconds(ticks) >= LEAST_SHOWN_SECONDS)
            .then(|| Cast { name, progress: 1.0 - left as f32 / ticks as f32 })
    })
}
