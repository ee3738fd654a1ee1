//! Loads the kinds of plain entity.

use gavel_protocol::EntityDefId;

use super::{
    Names,
    delivery::{Bearer, Delivery},
    interest, outcomes,
};
use crate::{
    data::Fields,
    defs::{Blocks, EntityDef, Relevance, Table},
};

pub(super) fn load(names: &Names) -> Table<EntityDefId, EntityDef> {
    names.entities.map(|_, it| entity(&it.fields(), names))
}

fn entity(fields: &Fields, names: &Names) -> EntityDef {
    let options = ["bodies", "shots", "sight"].map(|it| (it, it));
    let listed: Vec<_> = fields.get("blocks").list().filter_map(|it| it.choice(&options)).collect();
    let [bodies, shots, sight] = options.map(|(it, _)| listed.contains(&it));
    let (health, on_destroyed) = (fields.get("health"), fields.get("on_destroyed"));
    if !health.is_present() {
        on_destroyed.warn_unused("an entity with no `health` is never destroyed");
    }
    let delivery = Delivery { has_attacker: true, ..Delivery::to(Bearer::Anybody) };
    EntityDef {
        name: fields.title("entity"),
        tags: names.granted_tags(fields.get("tags")),
        size: fields.point("size"),
        health: health.number(),
        blocks: Blocks { bodies, shots, sight },
        lifetime: fields.get("lifetime").ticks(names.rate),
        relevance: match interest::relevance(fields) {
            // It would hide itself, or a client would walk into what it cannot predict.
            Relevance::Sight if sight || bodies => Relevance::Distance,
            relevance => relevance,
        },
        on_destroyed: outcomes::delivered(on_destroyed, delivery, names),
    }
}
