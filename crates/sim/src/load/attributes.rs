//! Loads attributes.

use gavel_protocol::{AttributeId, TickRate};

use super::{Declared, MAX_IN_SET, Sections, sections};
use crate::{
    character::MAX_POOLS,
    data::{Document, Value},
    defs::{AttributeDef, HEALTH, MANA, PoolDef, SPEED, STAMINA, Table},
    schema::FileKind,
};

type Attributes = Table<AttributeId, AttributeDef>;

/// The largest size of any attribute or amount.
pub(crate) const MAX_AMOUNT: f32 = 1e6;
/// In the order of the constants `HEALTH`, `MANA`, `STAMINA` and `SPEED`.
const BUILT_IN: &[&str] = &["health", "mana", "stamina", "speed"];
/// Keeps the fastest class, fully hasted, within what movement can carry.
const MAX_SPEED_FACTOR: f32 = 10.0;

/// The built-in attributes come first. One that the game leaves out is the default game's, as are
/// the stats that it names.
fn declare<'a>(sections: &Sections<'a>, defaults: &'a Document<'a>) -> Declared<'a, AttributeId> {
    let mut entries = sections.entries("attribute");
    let defaults = defaults.open(FileKind::Game).get("attribute");
    let mut add = |name: &str| {
        let is_missing = entries.iter().all(|it| it.key() != name);
        let default = defaults.entries().find(|it| is_missing && it.key() == name)?;
        entries.push(default);
        Some(default)
    };
    let added: Vec<Value> = BUILT_IN.iter().filter_map(|name| add(name)).collect();
    for stat in added.iter().flat_map(|pool| ["max", "regen"].map(|key| pool.peek(key))) {
        stat.text().and_then(&mut add);
    }
    // A repeat stays behind, so that each of these has its id whatever the game's faults.
    for (id, name) in BUILT_IN.iter().enumerate() {
        if let Some(at) = entries.iter().position(|it| it.key() == *name) {
            entries[id..=at].rotate_right(1);
        }
    }
    let too_many = format_args!("a game may have at most {MAX_IN_SET} of \"attribute\"");
    sections::declare(entries, "attribute", MAX_IN_SET, too_many)
}

pub(super) fn load<'a>(
    sections: &Sections<'a>,
    defaults: &'a Document<'a>,
    rate: TickRate,
) -> Attributes {
    let declared = declare(sections, defaults);
    let (mut pools, mut must_be_stats) = (0, Vec::new());
    let attributes = declared.read(|id, fields| {
        let is_built_in_pool = [HEALTH, MANA, STAMINA].contains(&id);
        let max = if is_built_in_pool { fields.need("max") } else { fields.get("max") };
        let pool = max.is_present().then(|| {
            let regen = fields.get("regen");
            must_be_stats.extend([max, regen]);
            if id == crate::defs::HEALTH {
                fields.needs(&["survives_death"], "a pool other than health");
            }
            if !regen.is_present() {
                fields.get("regen_delay").warn_unused("the pool has no `regen`");
            }
            pools += 1;
            if pools > MAX_POOLS {
                fields.error(format_args!("a game may have at most {MAX_POOLS} pools"));
            }
            PoolDef {
                slot: pools - 1,
                max: max.id(&declared).unwrap_or(SPEED),
                regen: regen.id(&declared),
                regen_delay: fields.ticks("regen_delay", rate),
                survives_death: fields.flag("survives_death"),
            }
        });
        if pool.is_none() && !is_built_in_pool {
            fields.needs(
                &["regen", "regen_delay", "survives_death"],
                "a `max`, which makes this a pool",
            );
        }
        let top = if id == SPEED { MAX_SPEED_FACTOR } else { MAX_AMOUNT };
        let bound =
            |key, range| pool.is_none().then(|| fields.get(key).within(range).number()).flatten();
        let lowest = bound("lowest", -top..=top).unwrap_or(0.0);
        let highest = bound("highest", lowest..=top).unwrap_or(top);
        AttributeDef {
            name: fields.title(),
            default: fields.get("default").within(lowest..=highest).number(),
            lowest,
            highest,
            pool,
        }
    });
    for name in must_be_stats {
        stat(name, &attributes);
    }
    let health_regen = attributes[HEALTH].pool.as_ref().and_then(|pool| pool.regen);
    if let Some(regen) = health_regen.filter(|&it| attributes[it].lowest < 0.0) {
        let why = "health is lost only to damage; use an effect with a `period`";
        declared[regen].peek("lowest").warn(format_args!("below 0 this does nothing: {why}"));
    }
    if attributes[SPEED].pool.is_some() {
        declared[SPEED].error("speed is a stat, so it has no `max`");
    }
    attributes.map(|id, def| {
        // A maximum of nothing would kill with nobody to blame, and a negative one means nothing.
        let is_max_of = |pool: &AttributeDef| pool.pool.as_ref().is_some_and(|pool| pool.max == id);
        let floor = match attributes.iter().find(|(_, pool)| is_max_of(pool)) {
            Some((HEALTH, _)) => 1.0,
            Some(_) => 0.0,
            None => def.lowest,
        };
        let [lowest, highest] = [def.lowest, def.highest].map(|it| it.max(floor));
        AttributeDef { lowest, highest, ..def.clone() }
    })
}

/// The pool that `name` names.
pub(super) fn pool(name: Value, attributes: &Attributes) -> Option<AttributeId> {
    of_kind(name, name.id(attributes)?, true, attributes)
}

/// The stat that `name` names.
pub(super) fn stat(name: Value, attributes: &Attributes) -> Option<AttributeId> {
    of_kind(name, name.id(attributes)?, false, attributes)
}

/// `id`, if it is a pool where one is wanted, and a stat where not.
pub(super) fn of_kind(
    at: Value,
    id: AttributeId,
    wants_pool: bool,
    attributes: &Attributes,
) -> Option<AttributeId> {
    let fault = match (attributes[id].pool.is_some(), wants_pool) {
        (false, true) => "is a stat, and this needs a pool: an attribute with a `max`",
        (true, false) => "is a pool, and this needs a stat: an attribute with no `max`",
        _ => return Some(id),
    };
    at.error(format_args!("{:?} {fault}", attributes.name(id)));
    None
}
