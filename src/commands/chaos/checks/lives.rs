//! Attributes stay in range, and a life ends once.

use std::collections::BTreeMap;

use gavel_protocol::{EntityId, EntityKind, Event, Tick};
use gavel_sim::{Character, Rules, Subject, World};

use crate::commands::chaos::{Check, report::Counts, require};

/// Each life is an entity of its own.
#[derive(Default)]
pub(super) struct Lives {
    died_at: BTreeMap<EntityId, Tick>,
}

impl Lives {
    pub fn check(&mut self, world: &World, subjects: &[Subject], checked: &mut Counts) -> Check {
        for notice in world.notices() {
            match notice.event {
                Event::Died { victim: who, .. } | Event::Broken { object: who, .. } => {
                    let before = self.died_at.insert(who.entity, world.tick());
                    require!(before.is_none(), "{who:?} died twice in one life");
                    checked.add("deaths", 1);
                }
                Event::Damaged { victim: who, .. } | Event::Restored { who, .. } => {
                    require!(
                        !self.died_at.contains_key(&who.entity),
                        "{:?} came after death",
                        notice.event
                    );
                }
                _ => {}
            }
        }
        require!(subjects.is_sorted_by(|a, b| a.view.id < b.view.id), "two entities share an id");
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
        let players = world.players().filter_map(|it| world.character(it.id));
        let mut all = players.chain(world.enemies().map(|(_, it)| it.character));
        all.try_for_each(|it| check_attributes(it, world.game().rules()))
    }

    pub fn go_back_to(&mut self, tick: Tick) {
        self.died_at.retain(|_, at| tick.has_reached(*at));
    }
}

fn check_attributes(character: &Character, rules: &Rules) -> Check {
    for (id, def) in rules.attributes().iter() {
        let most = if def.pool.is_some() { character.maximum(id, rules) } else { def.highest };
        let (value, range) = (character.attribute(id, rules), def.lowest..=most);
        require!(
            range.contains(&value),
            "{} is {value}, outside {range:?}",
            rules.attributes().name(id)
        );
    }
    Ok(())
}
