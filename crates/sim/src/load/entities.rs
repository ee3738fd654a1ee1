//! Loads the kinds of plain entity.

use gavel_protocol::EntityDefId;
use glam::Vec3;

use super::{
    Names,
    attributes::MAX_AMOUNT,
    delivery::{Bearer, Delivery},
    interest, outcomes,
    steps::MAX_REACH,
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
    let size = fields.get("size").point().unwrap_or(Vec3::ONE);
    if size.min_element() < 0.05 || size.max_element() > MAX_REACH {
        fields.get("size").error(format_args!("each side must be from 0.05 to {MAX_REACH} m"));
    }
    let (health, on_destroyed) = (fields.get("health"), fields.get("on_destroyed"));
    if !health.is_present() {
        on_destroyed.warn_unused("an entity with no `health` is never destroyed");
    }
    let delivery = Delivery { has_attacker: true, ..Delivery::to(Bearer::Anybody) };
    EntityDef {
        name: fields.title("entity"),
        tags: names.granted_tags(fields.get("tags")),
        size,
        health: health.number(0.01..=MAX_AMOUNT),
        blocks: Blocks { bodies, shots, sight },
        lifetime: fields.get("lifetime").ticks(names.rate),
        relevance: match interest::relevance(fields) {
            // It would hide itself.
            Relevance::Sight if sight => Relevance::Distance,
            relevance => relevance,
        },
        on_destroyed: outcomes::delivered(on_destroyed, delivery, names),
    }
}
