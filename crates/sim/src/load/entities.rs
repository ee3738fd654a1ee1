//! Loads the kinds of plain entity.

use super::{Bearer, Delivery, Names, outcomes, steps};
use crate::{
    data::{Fields, Value},
    defs::{Blocks, EntityDef, Relevance},
};

pub(super) fn entity(fields: &Fields, names: &Names) -> EntityDef {
    let (def, captures) = names.capturing(false, || without_captures(fields, names));
    EntityDef { captures, ..def }
}

fn without_captures(fields: &Fields, names: &Names) -> EntityDef {
    let listed: Vec<_> = fields.get("blocks").list().filter_map(Value::keyword).collect();
    let [bodies, shots, sight] = ["bodies", "shots", "sight"].map(|it| listed.contains(&it));
    let (health, on_destroyed) = (fields.get("health"), fields.get("on_destroyed"));
    if !health.is_present() {
        on_destroyed.warn_unused("an entity with no `health` is never destroyed");
    }
    let delivery = Delivery { has_attacker: true, ..Delivery::to(Bearer::Anybody) };
    // It is read with the scripts.
    fields.get("script");
    if !fields.has("step") {
        fields.needs(&["period", "strikes", "delay"], "a `step` to run");
    } else if !fields.has("period") && !fields.has("touch") {
        fields.needs(&["step"], "a `period`, or a `touch` to set it off");
    }
    if fields.has("period") {
        let of_nobody = fields
            .get("step")
            .list()
            .map(|it| it.peek("target"))
            .filter(|it| it.is_text() && it.text() == Some("character"));
        of_nobody
            .for_each(|it| it.warn_unused("a pulse has no character; use \"nearest\" or \"area\""));
    }
    let strikes = steps::affects_or_foes(fields.get("strikes"), names);
    EntityDef {
        touch: fields.get("touch").number(),
        name: fields.title(),
        tags: names.granted_tags(fields.get("tags")),
        size: fields.point("size"),
        health: health.number(),
        blocks: Blocks { bodies, shots, sight },
        lets_through: steps::affects(fields.get("lets_through")),
        steps: steps::load(fields.get("step"), steps::Runner::Projectile(strikes), names),
        period: fields.get("period").slow_period(names.rate),
        strikes,
        delay: fields.ticks("delay", names.rate),
        captures: Vec::new(),
        lifetime: fields.get("lifetime").ticks(names.rate),
        relevance: match fields.word("relevance") {
            // It would hide itself, or a client would walk into what it cannot predict.
            Relevance::Sight if sight || bodies => Relevance::Distance,
            relevance => relevance,
        },
        on_destroyed: outcomes::delivered(on_destroyed, delivery, names),
    }
}
