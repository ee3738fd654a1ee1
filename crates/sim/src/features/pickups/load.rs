//! Loads the kinds of pickup, and the rules for things that lie on the ground.

use std::fmt::Display;

use gavel_protocol::{PickupId, TickRate};

use crate::{
    data::Fields,
    defs::{Outcome, Period, PickupDef, PickupRules, Relevance, Table},
    load::{
        Names,
        conditions::{self, Place},
        delivery::{Bearer, Delivery},
        interest, outcomes,
        sections::Sections,
    },
    secrets::DropRules,
};

pub(crate) fn load(names: &Names) -> Table<PickupId, PickupDef> {
    names.pickups.map(|_, pickup| {
        let fields = pickup.fields();
        fields.get("returns_after").ticks(names.rate);
        let relevance = interest::relevance(&fields);
        if relevance == Relevance::Owner {
            fields.get("relevance").error("a pickup has no owner, so nobody would see it");
        }
        let outcomes =
            outcomes::delivered(fields.need("outcomes"), Delivery::to(Bearer::Living), names);
        if !outcomes.is_empty() && outcomes.iter().all(|it| matches!(it, Outcome::Cue(_))) {
            fields
                .get("outcomes")
                .warn_unused("a pickup is never taken for a `cue` alone; add a `flag`");
        }
        PickupDef {
            name: fields.title("pickup"),
            relevance,
            pickup_rules: pickup_rules(&fields, format_args!("pickup.{}", pickup.key()), names),
            outcomes,
        }
    })
}

/// The time until one that the level placed is back; none if it never is.
pub(crate) fn returns_after(pickup: PickupId, names: &Names) -> Option<Period> {
    let time = names.pickups[pickup].peek("returns_after").period(names.rate);
    time.map(|it| it.max(Period::TICK))
}

pub(crate) fn pickup_rules(fields: &Fields, key: impl Display, names: &Names) -> PickupRules {
    PickupRules {
        by_touch: fields.choice("by", &[("touch", true), ("interaction", false)]),
        radius: fields.number("radius"),
        classes: fields.get("classes").ids(&names.classes),
        required_tags: fields.get("required_tags").set(&names.tags),
        blocked_tags: fields.get("blocked_tags").set(&names.tags),
        requires: conditions::requirements(fields.get("requires"), key, Place::public(names)),
        expires_after: fields.get("expires_after").ticks(names.rate).map(|ticks| ticks.max(1)),
    }
}

pub(crate) fn drop_rules(sections: &Sections, rate: TickRate) -> DropRules {
    let fields = sections.single("drops", false).fields();
    DropRules {
        expires_after: fields.ticks("expires_after", rate).max(1),
        cap: fields.integer("cap"),
        throw_speed: fields.number("throw_speed"),
        corpse: fields.ticks("corpse", rate),
    }
}
