//! Loads the kinds of pickup, and the rules for things that lie on the ground.

use gavel_protocol::PickupId;

use crate::{
    data::Fields,
    defs::{Outcome, Period, PickupDef, PickupRules, Relevance},
    load::{Bearer, Delivery, Draft, Names, outcomes},
    secrets::DropRules,
};

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.rules.pickups = names.pickups.read(|_, fields| {
        fields.get("returns_after").ticks(names.rate);
        let relevance = fields.word("relevance");
        if relevance == Relevance::Owner {
            fields.get("relevance").error("a pickup has no owner, so nobody would see it");
        }
        let outcomes =
            outcomes::delivered(fields.get("outcomes"), Delivery::to(Bearer::Living), names);
        if !outcomes.is_empty() && outcomes.iter().all(|it| matches!(it, Outcome::Cue { .. })) {
            fields.warn_unused(
                &["outcomes"],
                "a pickup is never taken for a `cue` alone; add a `flag`",
            );
        }
        PickupDef {
            name: fields.title(),
            relevance,
            pickup_rules: pickup_rules(fields, &fields.path(), names),
            outcomes,
        }
    });
    let fields = draft.sections.fields("drops");
    draft.secrets.drops = DropRules {
        expires_after: fields.ticks("expires_after", names.rate).max(1),
        cap: fields.integer("cap"),
        throw_speed: fields.number("throw_speed"),
        corpse: fields.ticks("corpse", names.rate),
    };
}

/// The time until one that the level placed is back; none if it never is.
pub(crate) fn returns_after(pickup: PickupId, names: &Names) -> Option<Period> {
    let time = names.pickups[pickup].peek("returns_after").period(names.rate);
    time.map(|it| it.max(Period::TICK))
}

/// The `pickup` of a weapon or an item.
pub(crate) fn rules_of(owner: &Fields, names: &Names) -> PickupRules {
    pickup_rules(&owner.get("pickup").fields(), &(owner.path() + ".pickup"), names)
}

fn pickup_rules(fields: &Fields, key: &str, names: &Names) -> PickupRules {
    PickupRules {
        by_touch: fields.choice("by", &[("touch", true), ("interaction", false)]),
        radius: fields.number("radius"),
        classes: fields.get("classes").ids(&names.classes),
        required_tags: fields.get("required_tags").set(&names.tags),
        blocked_tags: fields.get("blocked_tags").set(&names.tags),
        requires: names.public().requirements(fields.get("requires"), key),
        expires_after: fields.get("expires_after").ticks(names.rate).map(|ticks| ticks.max(1)),
    }
}
