//! Weapons and abilities.

use gavel_protocol::{AbilityId, Intent, Tick};
use gavel_sim::Weapon;
use gavel_sim::defs::Verb;

use super::eyes::Quarry;
use super::gates::Gates;
use super::worth;
use crate::Senses;
use crate::motion::Timer;

/// The least seconds between intents.
const PAUSE: f32 = 0.25;
/// An ability used on itself must do at least this much good.
const WORTHWHILE: f32 = 0.35;
/// An attack is started within this share of its reach, as the enemy is moving.
const SURE_REACH: f32 = 0.9;

#[derive(Debug, Default)]
pub(super) struct Hands {
    pause: Timer,
    /// The tick of an intent whose result it has yet to see.
    awaited: Option<Tick>,
    /// The last tick on which it held the trigger.
    pulled: Option<Tick>,
    trigger: bool,
}

impl Hands {
    /// Whether it has just asked for something, which may have closed a gate.
    pub fn are_busy(&self) -> bool {
        self.awaited.is_some() || !self.pause.is_out()
    }

    /// Whether to hold the trigger, and what to ask for.
    pub fn work(
        &mut self,
        senses: &Senses,
        quarry: Option<Quarry>,
        gates: &mut Gates,
    ) -> (bool, Option<Intent>) {
        self.pause.tick();
        self.awaited.take_if(|tick| senses.me.clock().has_reached(*tick));
        self.pulled.take_if(|tick| senses.me.clock().has_reached(*tick));
        let intent = if self.are_busy() { None } else { choose_intent(senses, quarry, gates) };
        if intent.is_some() {
            self.pause = Timer::new(PAUSE, senses.rules.tick_rate());
            self.awaited = Some(senses.tick);
        }
        self.trigger = self.awaited.is_none() && self.should_fire(senses, quarry, gates);
        if self.trigger {
            self.pulled = Some(senses.tick);
        }
        (self.trigger, intent)
    }

    fn should_fire(&self, senses: &Senses, quarry: Option<Quarry>, gates: &mut Gates) -> bool {
        let Some(weapon) = senses.me.held_weapon() else { return false };
        let def = &senses.rules.weapons()[weapon.def()];
        // Its magazine does not yet show the shots that are on their way to the server.
        let unseen = self.pulled.map_or(0, |tick| senses.me.clock().until(tick));
        let fired = unseen.div_ceil(def.refire.max(1));
        can_hit(def.attack, quarry, senses)
            && (def.automatic || !self.trigger)
            && weapon.magazine().is_none_or(|rounds| u32::from(rounds) > fired)
            && can_start(def.attack, senses, gates)
    }
}

fn choose_intent(senses: &Senses, quarry: Option<Quarry>, gates: &mut Gates) -> Option<Intent> {
    let is_attack_in_hand = |ability| {
        senses.me.held_weapon().is_some_and(|it| senses.rules.weapons()[it.def()].attack == ability)
    };
    if !senses.me.activations().iter().all(|it| is_attack_in_hand(it.ability())) {
        return None;
    }
    use_ability(senses, quarry, gates)
        .or_else(|| change_weapon(senses, gates))
        .or_else(|| reload(senses, quarry.is_some(), gates))
}

fn use_ability(senses: &Senses, quarry: Option<Quarry>, gates: &mut Gates) -> Option<Intent> {
    senses.me.abilities(senses.rules).iter().find_map(|&ability| {
        let def = &senses.rules.abilities()[ability];
        let intent = Verb::UseAbility.intent().with_subject(ability.0);
        let useful = if def.is_attack() {
            quarry.filter(|_| can_hit(ability, quarry, senses)).map(|it| intent.with_target(it.id))
        } else {
            (worth::own_benefit(def, quarry.is_some(), senses) >= WORTHWHILE).then_some(intent)
        };
        useful.filter(|_| can_start(ability, senses, gates))
    })
}

/// It holds the farthest-reaching weapon that has rounds.
fn change_weapon(senses: &Senses, gates: &mut Gates) -> Option<Intent> {
    let Senses { rules, me, .. } = *senses;
    let def = |weapon: &Weapon| &rules.weapons()[weapon.def()];
    let reach = |weapon: &Weapon| worth::reach(def(weapon).attack, senses);
    let to_beat = if worth::is_armed(senses) { worth::weapon_reach(senses) } else { 0.0 };
    let better = me.weapons().iter().find(|weapon| {
        !rules.slots()[def(weapon).slot].thrown
            && worth::has_rounds(weapon)
            && reach(weapon) > to_beat
    })?;
    gates
        .permit(Verb::Equip.id(), senses)
        .then(|| Verb::Equip.intent().with_subject(better.def().0))
}

/// In a fight it reloads when empty, and otherwise when half empty.
fn reload(senses: &Senses, in_combat: bool, gates: &mut Gates) -> Option<Intent> {
    let weapon = senses.me.held_weapon()?;
    let def = &senses.rules.weapons()[weapon.def()];
    let low = if in_combat { 0 } else { def.magazine? / 2 };
    let due = weapon.magazine()? <= low && weapon.reserve() > 0;
    (due && can_start(def.reload?, senses, gates)).then(|| Verb::Reload.intent())
}

fn can_hit(ability: AbilityId, quarry: Option<Quarry>, senses: &Senses) -> bool {
    quarry
        .is_some_and(|it| it.in_sights && it.distance <= worth::reach(ability, senses) * SURE_REACH)
}

fn can_start(ability: AbilityId, senses: &Senses, gates: &mut Gates) -> bool {
    let def = &senses.rules.abilities()[ability];
    senses.me.is_ready(ability, senses.rules)
        && !def.blocked_by.intersects(senses.me.tags())
        && gates.permit(def.gate, senses)
}
