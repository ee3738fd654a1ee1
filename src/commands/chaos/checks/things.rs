//! Nothing is made or lost by changing hands.

use gavel_protocol::{EntityKind, Event};
use gavel_sim::{Subject, TickInput, World};

use crate::commands::chaos::{Check, report::Counts, require};

#[derive(Default)]
pub(super) struct Things {
    /// For each kind of item, a tick ago: how many were held, and how many lay about.
    items: Vec<(u64, u64)>,
    /// Those that can be lifted, a tick ago.
    objects: Option<usize>,
}

impl Things {
    pub fn check(
        &mut self,
        world: &World,
        input: &TickInput,
        subjects: &[Subject],
        checked: &mut Counts,
    ) -> Check {
        let (tally, found) = (world.tally(), world.weapons_at_large());
        let due = tally.weapons_issued.wrapping_sub(tally.weapons_returned);
        require!(
            found == due,
            "there are {found} weapons, where {due} were issued and not returned"
        );
        let events = || world.notices().iter().map(|it| &it.event);
        let is_handover =
            |it: &&Event| matches!(it, Event::WeaponTaken { .. } | Event::WeaponDropped { .. });
        checked.add("weapons_taken_or_dropped", events().filter(is_handover).count() as u64);

        let is_loose =
            |it: &&Subject| it.view.kind == EntityKind::Loose || it.view.carrying.is_some();
        let objects = subjects.iter().filter(is_loose).count();
        let is_lifted = |it: &Event| matches!(it, Event::Grabbed { .. } | Event::LetGo { .. });
        if let Some(before) = self.objects.replace(objects).filter(|_| events().any(is_lifted)) {
            let may_differ = input.reload.is_some() || events().any(|it| *it == Event::Reset);
            require!(
                objects == before || may_differ,
                "{before} objects became {objects} by being lifted or let go"
            );
            checked.add("objects_lifted_or_let_go", 1);
        }

        let items = world.game().rules().items();
        let now: Vec<_> = items.iter().map(|(item, _)| world.items_at_large(item)).collect();
        if input.reload.is_none() && input.joins.is_empty() && !events().any(may_give_items) {
            for ((name, now), before) in items.names().zip(&now).zip(&self.items) {
                let (has_moved, total, former) =
                    (now.0 != before.0 && now.1 != before.1, now.0 + now.1, before.0 + before.1);
                // What lies about may expire, and what is held may be used or given.
                let is_kept = if has_moved { total == former } else { now.1 <= before.1 };
                require!(is_kept, "{name}, held and lying, went from {before:?} to {now:?}");
                checked.add("items_taken_or_dropped", has_moved.into());
            }
        }
        self.items = now;
        Ok(())
    }
}

fn may_give_items(event: &Event) -> bool {
    use Event::*;
    matches!(
        event,
        Collected { .. }
            | PropUsed { .. }
            | Story { .. }
            | Spawned { .. }
            | PlayerLeft { .. }
            | Reset
    )
}
