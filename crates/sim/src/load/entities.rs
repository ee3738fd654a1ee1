//! Loads the kinds of plain entity.

use super::{Bearer, Delivery, Names, outcomes};
use crate::{
    data::{Fields, Value},
    defs::{Blocks, EntityDef, Relevance},
};

pub(super) fn entity(fields: &Fields, names: &Names) -> EntityDef {
    let listed: Vec<_> = fields.get("blocks").list().filter_map(Value::keyword).collect();
    let [bodies, shots, sight] = ["bodies", "shots", "sight"].map(|it| listed.contains(&it));
    let (health, on_destroyed) = (fields.get("health"), fields.get("on_destroyed"));
    if !health.is_present() {
        on_destroyed.warn_unused("an entity with no `health` is never destroyed");
    }
    let delivery = Delivery { has_attacker: true, ..Delivery::to(Bearer::Anybody) };
    // It is read with the scripts.
    fields.get("script");
    EntityDef {
        touch: fields.get("touch").number(),
        name: fields.title(),
        tags: names.granted_tags(fields.get("tags")),
        size: fields.point("size"),
        health: health.number(),
        blocks: Blocks { bodies, shots, sight },
        lifetime: fields.get("lifetime").ticks(names.rate),
        relevance: match fields.word("relevance") {
            // It would hide itself, or a client would walk into what it cannot predict.
            Relevance::Sight if sight || bodies => Relevance::Distance,
            relevance => relevance,
        },
        on_destroyed: outcomes::delivered(on_destroyed, delivery, names),
    }
}
