//! The looks of classes, weapons and the things that lie or fly about.

use gavel_protocol::{
    AreaId, ClassId, EntityDefId, ItemId, LooseId, PickupId, ProjectileId, WeaponId,
};
use gavel_sim::{
    Rules,
    defs::{AbilityDef, HEALTH, Outcome, Prefab, Step, Target},
};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{meta, tone::SceneTone};

#[derive(Debug, Serialize, Tsify)]
pub struct ClassLook {
    pub role: Role,
    /// Players cannot choose it.
    pub monster: bool,
    width: f32,
    height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Shooter,
    Fighter,
    Healer,
    Builder,
    Summoner,
    Rogue,
    Flier,
    Bruiser,
    Archer,
    Turret,
    Beast,
    Object,
}

impl ClassLook {
    pub fn of(class: ClassId, rules: &Rules) -> Self {
        let def = &rules.classes()[class];
        Self {
            role: meta::shape(rules.classes(), class).unwrap_or_else(|| Role::of(class, rules)),
            monster: !def.playable,
            width: def.half_width() * 2.0,
            height: def.gait.height,
        }
    }
}

impl Role {
    fn of(class: ClassId, rules: &Rules) -> Self {
        let def = &rules.classes()[class];
        let abilities = || def.abilities.iter().map(|&it| &rules.abilities()[it]);
        let does =
            |is_it: fn(&Outcome) -> bool| abilities().any(|it| outcomes(&it.steps).any(is_it));
        let forms = || def.weapons.iter().map(|&it| Form::of(it, rules));
        if def.object {
            Self::Object
        } else if abilities().any(heals_allies) {
            Self::Healer
        } else if does(|it| matches!(spawned(it), Some(Prefab::Plain(_)))) {
            Self::Builder
        } else if does(|it| matches!(spawned(it), Some(Prefab::Character(_)))) {
            Self::Summoner
        } else if does(|it| matches!(it, Outcome::Teleport { .. })) {
            Self::Rogue
        } else if abilities().any(|it| it.sustained && lifts_user(&it.steps)) {
            Self::Flier
        } else if abilities().any(|it| pulls_others(&it.steps, rules)) {
            Self::Bruiser
        } else if forms().any(|it| it == Form::Bow) {
            Self::Archer
        } else if forms().any(|it| !it.swings() && it != Form::Bomb) {
            Self::Shooter
        } else {
            Self::Fighter
        }
    }
}

pub fn outcomes(steps: &[Step]) -> impl Iterator<Item = &Outcome> {
    steps.iter().flat_map(|it| &it.outcomes)
}

fn spawned(outcome: &Outcome) -> Option<Prefab> {
    if let Outcome::Spawn(summon) = outcome { Some(summon.prefab) } else { None }
}

pub fn launched(steps: &[Step]) -> impl Iterator<Item = ProjectileId> {
    steps.iter().filter_map(|step| match step.target {
        Target::Projectile { projectile, .. } => Some(projectile),
        _ => None,
    })
}

pub fn lifts_user(steps: &[Step]) -> bool {
    let mut own = steps.iter().filter(|it| it.target == Target::Own).flat_map(|it| &it.outcomes);
    own.any(|it| matches!(it, Outcome::Impulse { .. } | Outcome::Launch(_)))
}

fn pulls_others(steps: &[Step], rules: &Rules) -> bool {
    let later = launched(steps).flat_map(|it| &rules.projectiles()[it].steps);
    let on_others = steps.iter().chain(later).filter(|it| it.target != Target::Own);
    on_others.flat_map(|it| &it.outcomes).any(|it| matches!(it, Outcome::Pull(_)))
}

fn heals_allies(ability: &AbilityDef) -> bool {
    let heals = |it: &Outcome| matches!(it, Outcome::Restore { pool: HEALTH, .. });
    ability.steps.iter().any(|step| {
        let reaches = match step.target {
            Target::Own => false,
            Target::Character => ability.aimed.is_some_and(|it| it.who.allies),
            _ => step.affects.allies,
        };
        reaches && step.outcomes.iter().any(heals)
    })
}

#[derive(Debug, Serialize, Tsify)]
pub struct WeaponLook {
    pub form: Form,
    /// Seconds.
    reload: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Pistol,
    Rifle,
    Carbine,
    Shotgun,
    Launcher,
    Bow,
    Wand,
    Polearm,
    Blade,
    Club,
    Bomb,
}

impl WeaponLook {
    pub fn of(weapon: WeaponId, rules: &Rules) -> Self {
        let reload = rules.weapons()[weapon].reload.map_or(0, |it| rules.abilities()[it].windup);
        Self { form: Form::of(weapon, rules), reload: rules.tick_rate().seconds(reload) }
    }
}

impl Form {
    pub fn swings(self) -> bool {
        matches!(self, Self::Polearm | Self::Blade | Self::Club)
    }

    pub fn of(weapon: WeaponId, rules: &Rules) -> Self {
        if let Some(form) = meta::shape(rules.weapons(), weapon) {
            return form;
        }
        let def = &rules.weapons()[weapon];
        let attack = &rules.abilities()[def.attack];
        if rules.slots()[def.slot].thrown {
            return Self::Bomb;
        }
        let form = attack.steps.iter().find_map(|step| match step.target {
            Target::Cone { ref range, .. } if def.guard.is_some() => {
                Some(if range.typical() > 2.5 { Self::Polearm } else { Self::Blade })
            }
            Target::Cone { .. } | Target::Area { .. } => Some(Self::Club),
            Target::Ray { .. } | Target::Projectile { .. } if def.magazine.is_none() => {
                Some(Self::Wand)
            }
            Target::Projectile { .. } => Some(Self::Launcher),
            Target::Ray { ref scatter, .. } if scatter.count.typical() > 1.0 => Some(Self::Shotgun),
            Target::Ray { .. } if attack.interval.is_some() => Some(Self::Carbine),
            Target::Ray { ref range, .. } if def.automatic || range.typical() > 60.0 => {
                Some(Self::Rifle)
            }
            Target::Ray { .. } => Some(Self::Pistol),
            _ => None,
        });
        form.unwrap_or(Self::Wand)
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct PickupLook {
    pub tone: SceneTone,
    /// It is, or holds, something for the inventory.
    pub packed: bool,
}

impl PickupLook {
    pub fn of(pickup: PickupId, rules: &Rules) -> Self {
        let outcomes = &rules.pickups()[pickup].outcomes;
        Self {
            tone: SceneTone::of_outcomes(outcomes, rules).unwrap_or(SceneTone::Power),
            packed: outcomes.iter().any(|it| matches!(it, Outcome::Give { .. })),
        }
    }

    pub fn of_item(item: ItemId, rules: &Rules) -> Self {
        let def = &rules.items()[item];
        let used = def.usage.as_ref().and_then(|it| SceneTone::of_outcomes(&it.outcomes, rules));
        let worn = || Some(SceneTone::of_effect(*def.equipment.as_ref()?.effects.first()?, rules));
        Self { tone: used.or_else(worn).unwrap_or(SceneTone::Kit), packed: true }
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct ProjectileLook {
    pub flight: Flight,
    tone: SceneTone,
    radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Flight {
    Rocket,
    Bomb,
    Spear,
    Bolt,
    Missile,
    Arrow,
    Hook,
}

impl ProjectileLook {
    pub fn of(projectile: ProjectileId, rules: &Rules) -> Self {
        let def = &rules.projectiles()[projectile];
        let bursts = def.steps.iter().any(|it| it.target != Target::Character);
        let is_from_a_bow = rules.weapons().iter().any(|(weapon, it)| {
            launched(&rules.abilities()[it.attack].steps).any(|it| it == projectile)
                && Form::of(weapon, rules) == Form::Bow
        });
        let usual = match (bursts, def.gravity > 0.0) {
            _ if is_from_a_bow => Flight::Arrow,
            (true, _) if def.homing.is_some() => Flight::Missile,
            (true, false) => Flight::Rocket,
            (true, true) => Flight::Bomb,
            (false, true) => Flight::Spear,
            (false, false) => Flight::Bolt,
        };
        let flight = meta::shape(rules.projectiles(), projectile).unwrap_or(usual);
        Self { flight, tone: SceneTone::of_steps(&def.steps, rules), radius: def.radius }
    }
}

/// That of the widest sphere among the steps.
pub fn blast_radius(steps: &[Step]) -> Option<f32> {
    let radii = steps.iter().filter_map(|step| match step.target {
        Target::Area { ref radius } => Some(radius.typical()),
        _ => None,
    });
    radii.reduce(f32::max)
}

#[derive(Debug, Serialize, Tsify)]
pub struct AreaLook {
    pub tone: SceneTone,
    radius: f32,
    height: f32,
}

impl AreaLook {
    pub fn of(area: AreaId, rules: &Rules) -> Self {
        let def = &rules.areas()[area];
        let tone = SceneTone::of_outcomes(&def.outcomes, rules).unwrap_or(SceneTone::Power);
        Self { tone, radius: def.radius, height: def.height }
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct LooseLook {
    size: f32,
    liftable: bool,
}

impl LooseLook {
    pub fn of(loose: LooseId, rules: &Rules) -> Self {
        let def = &rules.loose()[loose];
        Self { size: def.size, liftable: def.weight <= rules.carrying().max_weight }
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct EntityLook {
    fixture: Fixture,
    size: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Fixture {
    Block,
    Field,
    Shield,
    Cloud,
    Mine,
}

impl EntityLook {
    pub fn of(entity: EntityDefId, rules: &Rules) -> Self {
        Self { fixture: Fixture::of(entity, rules), size: rules.entities()[entity].size }
    }
}

impl Fixture {
    pub fn of(entity: EntityDefId, rules: &Rules) -> Self {
        let blocks = rules.entities()[entity].blocks;
        let usual = if blocks.bodies || blocks.sight { Self::Block } else { Self::Field };
        meta::shape(rules.entities(), entity).unwrap_or(usual)
    }
}
