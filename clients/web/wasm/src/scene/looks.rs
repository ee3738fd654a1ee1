//! The looks of classes, weapons and the things that lie or fly about.

use gavel_protocol::{AreaId, ClassId, ItemId, LooseId, PickupId, ProjectileId, WeaponId};
use gavel_sim::{
    Rules,
    defs::{AbilityDef, HEALTH, Outcome, Step, Target},
};
use serde::Serialize;
use tsify::Tsify;

use super::tone::SceneTone;

#[derive(Debug, Serialize, Tsify)]
pub struct ClassLook {
    pub role: Role,
    /// Players cannot choose it.
    pub monster: bool,
    width: f32,
    height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Shooter,
    Fighter,
    Healer,
    Object,
}

impl ClassLook {
    pub fn of(class: ClassId, rules: &Rules) -> Self {
        let def = &rules.classes()[class];
        let shoots = def.weapons.iter().any(|&it| {
            !matches!(Form::of(it, rules), Form::Polearm | Form::Blade | Form::Club | Form::Bomb)
        });
        let role = if def.object {
            Role::Object
        } else if def.abilities.iter().any(|&it| heals_allies(&rules.abilities()[it])) {
            Role::Healer
        } else if shoots {
            Role::Shooter
        } else {
            Role::Fighter
        };
        Self {
            role,
            monster: !def.playable,
            width: def.half_width() * 2.0,
            height: def.gait.height,
        }
    }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Pistol,
    Rifle,
    Carbine,
    Shotgun,
    Launcher,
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
    pub fn of(weapon: WeaponId, rules: &Rules) -> Self {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Flight {
    Rocket,
    Bomb,
    Spear,
    Bolt,
}

impl ProjectileLook {
    pub fn of(projectile: ProjectileId, rules: &Rules) -> Self {
        let def = &rules.projectiles()[projectile];
        let bursts = def.steps.iter().any(|it| it.target != Target::Character);
        let flight = match (bursts, def.gravity > 0.0) {
            (true, false) => Flight::Rocket,
            (true, true) => Flight::Bomb,
            (false, true) => Flight::Spear,
            (false, false) => Flight::Bolt,
        };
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
