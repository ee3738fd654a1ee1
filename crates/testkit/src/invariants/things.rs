//! Nothing is made or lost by changing hands.

use gavel_protocol::{EntityKind, EntityView, Event};
use gavel_sim::{Directive, Spawn, Subject, TickInput, World, defs::Prefab};

use super::Counts;
use crate::{Check, require};

/// Counting weapons from outside is slow, and a miscount lasts.
const TICKS_PER_COUNT: u32 = 5;

#[derive(Default)]
pub(super) struct Things {
    /// For each kind of item, a tick ago: how many were held, and how many lay about.
    items: Vec<(u64, u64)>,
    /// Those that can be lifted, a tick ago.
    objects: Option<usize>,
}

impl Things {
    pub fn check_weapons(
        world: &World,
        input: &TickInput,
        subjects: &[Subject],
        checked: &mut Counts,
    ) -> Check {
        let due = world.tally().weapons_issued.wrapping_sub(world.tally().weapons_returned);
        let is_count_due = input.reload.is_some() || world.tick().0.is_multiple_of(TICKS_PER_COUNT);
        let seen = is_count_due.then(|| weapons_to_be_seen(world, subjects));
        for found in seen.into_iter().chain([world.weapons_at_large()]) {
            require!(
                found == due,
                "there are {found} weapons, where {due} were issued and not returned"
            );
        }
        let events = || world.notices().iter().map(|it| &it.event);
        let is_handover =
            |it: &&Event| matches!(it, Event::WeaponTaken { .. } | Event::WeaponDropped { .. });
        checked.add("weapons_taken_or_dropped", events().filter(is_handover).count() as u64);
        Ok(())
    }

    /// Items and loose objects.
    pub fn check(
        &mut self,
        world: &World,
        input: &TickInput,
        subjects: &[Subject],
        checked: &mut Counts,
    ) -> Check {
        let events = || world.notices().iter().map(|it| &it.event);
        let is_loose = |it: &&Subject| it.view.kind == EntityKind::Loose;
        let objects = subjects.iter().filter(is_loose).count();
        let is_lifted = |it: &Event| matches!(it, Event::Grabbed { .. } | Event::LetGo { .. });
        if let Some(before) = self.objects.replace(objects).filter(|_| events().any(is_lifted)) {
            let is_placed = input
                .directives
                .iter()
                .any(|it| matches!(it, Directive::Place(Spawn { prefab: Prefab::Loose(_), .. })));
            let may_differ =
                is_placed || input.reload.is_some() || events().any(|it| *it == Event::Reset);
            require!(
                objects == before || may_differ,
                "{before} objects became {objects} by being lifted or let go"
            );
            checked.add("objects_lifted_or_let_go", 1);
        }

        let items = world.game().rules().items();
        let now: Vec<_> = items.iter().map(|(item, _)| world.items_at_large(item)).collect();
        let is_given = events().any(may_give_items)
            || input.directives.iter().any(|it| matches!(it, Directive::GiveItem { .. }));
        if input.reload.is_none() && input.joins.is_empty() && !is_given {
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

/// Counted from outside: those that lie about, and those that characters carry.
fn weapons_to_be_seen(world: &World, subjects: &[Subject]) -> u64 {
    let views = || subjects.iter().map(|it| &it.view);
    let lying = views().filter(|it| it.kind == EntityKind::Weapon).count();
    let of_players = world.players().filter_map(|it| Some(world.character(it.id)?.weapons().len()));
    let has_no_player = |it: &&EntityView| {
        matches!(it.kind, EntityKind::Character | EntityKind::Object) && it.player.is_none()
    };
    let of_others =
        views().filter(has_no_player).filter_map(|it| Some(world.inspect(it.id)?.weapons.len()));
    (lying + of_players.chain(of_others).sum::<usize>()) as u64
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
