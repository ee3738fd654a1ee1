//! A life ends once, and nothing touches it afterwards.

use std::collections::BTreeMap;

use gavel_protocol::{EntityId, EntityKind, Event, Tick};
use gavel_sim::{Subject, World};

use super::Counts;
use crate::{Check, require};

/// Each life is an entity of its own.
#[derive(Default)]
pub(super) struct Lives {
    died_at: BTreeMap<EntityId, Tick>,
}

impl Lives {
    pub fn check(&mut self, world: &World, subjects: &[Subject], checked: &mut Counts) -> Check {
        for notice in world.notices() {
            match notice.event {
                Event::Died { victim: who, .. }
                | Event::Broken { object: who, .. }
                | Event::Destroyed { who, .. } => {
                    let before = self.died_at.insert(who.entity, world.tick());
                    require!(before.is_none(), "{who:?} died twice in one life");
                    checked.add("deaths", 1);
                }
                Event::Damaged { victim: who, amount, .. }
                | Event::Restored { who, amount, .. } => {
                    require!(
                        amount >= 0.0 && amount.is_finite(),
                        "{:?} has no sound amount",
                        notice.event
                    );
                    require!(
                        !self.died_at.contains_key(&who.entity),
                        "{:?} came after death",
                        notice.event
                    );
                }
                _ => {}
            }
        }
        let bodies = subjects.iter().map(|it| &it.view);
        for body in
            bodies.filter(|it| matches!(it.kind, EntityKind::Character | EntityKind::Object))
        {
            let has_died = self.died_at.contains_key(&body.id);
            require!(
                has_died == (body.health == 0),
                "its health belies whether it has died: {body:?}"
            );
        }
        Ok(())
    }

    pub fn go_back_to(&mut self, tick: Tick) {
        self.died_at.retain(|_, at| tick.has_reached(*at));
    }
}
