//! What the own character fights with: weapons, abilities, and whatever is under way.

use gavel_client_sim::{AbilityHud, Frame};
use gavel_sim::{
    Character, Rules, Stage, Weapon,
    defs::{AbilityDef, WeaponUse},
};
use serde::Serialize;
use tsify::Tsify;

use super::{Room, words::title};

/// A shorter activity would only flicker.
const LEAST_CAST_SECONDS: f32 = 0.25;

#[derive(Debug, Serialize, Tsify)]
pub(super) struct Arms {
    pub weapons: Vec<WeaponView>,
    pub throwables: Vec<WeaponView>,
    /// Those that a key starts.
    pub abilities: Vec<AbilityView>,
    pub cast: Option<Cast>,
    /// The object in its arms.
    pub load: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct WeaponView {
    name: String,
    held: bool,
    /// None if it needs no ammunition.
    loaded: Option<u16>,
    /// None if it is never reloaded.
    reserve: Option<u16>,
    /// A quarter of its magazine is left, or less.
    low: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub(super) struct AbilityView {
    pub name: String,
    kind: AbilityKind,
    /// Such as `20 mana`.
    cost: String,
    ready: bool,
    active: bool,
    /// None unless it can hold several.
    charges: Option<u8>,
    cooldown: f32,
    /// The share of the cooldown that is left.
    waiting: f32,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
enum AbilityKind {
    Attack,
    Aid,
    Other,
}

/// A wind-up, a channel or a reload.
#[derive(Debug, Serialize, Tsify)]
pub(super) struct Cast {
    pub name: String,
    /// From 0 to 1.
    pub progress: f32,
}

pub(super) fn view(room: &Room, frame: &Frame) -> Option<Arms> {
    let (rules, hud) = (room.rules, &frame.hud);
    let me = room.client.predicted().filter(|_| hud.alive)?;
    let carried = |thrown: bool| {
        let is_listed =
            |it: &&Weapon| rules.slots()[rules.weapons()[it.def()].slot].thrown == thrown;
        let held = hud.held.as_ref().map(Weapon::def);
        let listed = hud.weapons.iter().filter(is_listed);
        listed.map(|it| weapon(rules, it, held == Some(it.def()))).collect()
    };
    let chosen = hud.abilities.iter().filter(|it| rules.abilities()[it.ability].trigger.is_none());
    Some(Arms {
        weapons: carried(false),
        throwables: carried(true),
        abilities: chosen.map(|it| ability(rules, it)).collect(),
        cast: cast(rules, me),
        load: hud.things.load.map(|load| title(&rules.loose()[load.object].name)),
    })
}

fn weapon(rules: &Rules, weapon: &Weapon, held: bool) -> WeaponView {
    let def = &rules.weapons()[weapon.def()];
    WeaponView {
        name: title(&def.name),
        held,
        loaded: weapon.magazine(),
        reserve: def.reload.map(|_| weapon.reserve()),
        low: weapon.magazine().zip(def.magazine).is_some_and(|(left, size)| left <= size / 4),
    }
}

fn ability(rules: &Rules, it: &AbilityHud) -> AbilityView {
    let def = &rules.abilities()[it.ability];
    let costs = def.costs.iter();
    let costs = costs.map(|&(pool, cost)| format!("{cost} {}", rules.attributes()[pool].name));
    let whole = def.cooldown.map(|cooldown| rules.tick_rate().seconds(cooldown.ticks));
    AbilityView {
        name: title(&def.name),
        kind: match def.aimed {
            _ if def.is_attack() => AbilityKind::Attack,
            Some(_) => AbilityKind::Aid,
            None => AbilityKind::Other,
        },
        cost: costs.collect::<Vec<_>>().join(", "),
        ready: it.ready,
        active: it.stage.is_some(),
        charges: def.cooldown.filter(|cooldown| cooldown.charges > 1).map(|_| it.charges),
        cooldown: it.cooldown,
        waiting: whole.filter(|&whole| whole > 0.0).map_or(0.0, |whole| it.cooldown / whole),
    }
}

fn cast(rules: &Rules, me: &Character) -> Option<Cast> {
    me.activations().iter().find_map(|it| {
        let def = &rules.abilities()[it.ability()];
        let ticks = match it.stage() {
            Stage::WindUp => def.windup,
            Stage::Channel => def.channel,
            _ => return None,
        };
        let name = cast_name(rules, def)?;
        let left = me.clock().until(it.until()).min(ticks);
        (rules.tick_rate().seconds(ticks) >= LEAST_CAST_SECONDS)
            .then(|| Cast { name, progress: 1.0 - left as f32 / ticks as f32 })
    })
}

/// None for a weapon's attack, which has its animation.
fn cast_name(rules: &Rules, def: &AbilityDef) -> Option<String> {
    match (def.weapon, def.item) {
        (Some((_, WeaponUse::Reload)), _) => Some("Reloading".to_owned()),
        (Some(_), _) => None,
        (_, Some(item)) => Some(title(&rules.items()[item].name)),
        _ => Some(title(&def.name)),
    }
}
