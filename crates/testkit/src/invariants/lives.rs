//! A life ends once, and nothing touches it afterwards.

use std::collections::BTreeMap;

use gavel_protocol::{EntityId, EntityKind, Tick};

use super::{Counts, Step};
use crate::{Check, Meaning, require};

/// Each life is an entity of its own.
#[derive(Default)]
pub(super) struct Lives {
    died_at: BTreeMap<EntityId, Tick>,
}

impl Lives {
    pub fn check(&mut self, step: &Step, checked: &mut Counts) -> Check {
        for event in step.events() {
            let meaning = Meaning::of(event);
            if let Some(who) = meaning.ends_life_of {
                let before = self.died_at.insert(who.entity, step.world.tick());
                require!(before.is_none(), "{who:?} died twice in one life");
                checked.add("deaths", 1);
            }
            if let Some((who, amount)) = meaning.changes_pool {
                require!(amount >= 0.0 && amount.is_finite(), "{event:?} has no sound amount");
                require!(!self.died_at.contains_key(&who.entity), "{event:?} came after death");
            }
        }
        for body in
            step.views().filter(|it| matches!(it.kind, EntityKind::Character | EntityKind::Object))
        {
            let is_true = self.died_at.contains_key(&body.id) == (body.health == 0);
            require!(is_true, "its health belies whether it has died: {body:?}");
        }
        Ok(())
    }

    pub fn go_back_to(&mut self, tick: Tick) {
        self.died_at.retain(|_, at| tick.has_reached(*at));
    }
}
