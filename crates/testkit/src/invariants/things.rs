//! Nothing is made or lost by changing hands.

use gavel_protocol::{EntityKind, EntityView, Event};
use gavel_sim::{Directive, Spawn, defs::Prefab};

use super::{Counts, Step};
use crate::{Check, Meaning, require};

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
    /// Items and loose objects.
    pub fn check(
        &mut self,
        step @ Step { world, input, .. }: &Step,
        checked: &mut Counts,
    ) -> Check {
        let objects = step.views().filter(|it| it.kind == EntityKind::Loose).count();
        let is_lifted = |it: &Event| matches!(it, Event::Grabbed { .. } | Event::LetGo { .. });
        if let Some(before) = self.objects.replace(objects).filter(|_| step.events().any(is_lifted))
        {
            let places_one =
                |it| matches!(it, &Directive::Place(Spawn { prefab: Prefab::Loose(_), .. }));
            let is_explained = objects == before
                || input.directives.iter().any(places_one)
                || input.reload.is_some()
                || step.events().any(|it| *it == Event::Reset);
            require!(is_explained, "{before} objects became {objects} by being lifted or let go");
            checked.add("objects_lifted_or_let_go", 1);
        }

        let items = world.game().rules().items();
        let now: Vec<_> = items.iter().map(|(item, _)| world.items_at_large(item)).collect();
        let is_given = step.events().any(|it| Meaning::of(it).may_give_items)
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

pub(super) fn check_weapons(
    step @ Step { world, input, .. }: &Step,
    checked: &mut Counts,
) -> Check {
    let due = world.tally().weapons_issued.wrapping_sub(world.tally().weapons_returned);
    let is_count_due = input.reload.is_some() || world.tick().0.is_multiple_of(TICKS_PER_COUNT);
    let seen = is_count_due.then(|| weapons_to_be_seen(step));
    for found in seen.into_iter().chain([world.weapons_at_large()]) {
        require!(
            found == due,
            "there are {found} weapons, where {due} were issued and not returned"
        );
    }
    let is_handover =
        |it: &&Event| matches!(it, Event::WeaponTaken { .. } | Event::WeaponDropped { .. });
    checked.add("weapons_taken_or_dropped", step.events().filter(is_handover).count() as u64);
    Ok(())
}

/// Counted from outside: those that lie about, and those that characters carry.
fn weapons_to_be_seen(step @ Step { world, .. }: &Step) -> u64 {
    let lying = step.views().filter(|it| it.kind == EntityKind::Weapon).count();
    let of_players = world.players().filter_map(|it| Some(world.character(it.id)?.weapons().len()));
    let has_no_player = |it: &&EntityView| {
        matches!(it.kind, EntityKind::Character | EntityKind::Object) && it.player.is_none()
    };
    let of_others = step
        .views()
        .filter(has_no_player)
        .filter_map(|it| Some(world.inspect(it.id)?.weapons.len()));
    (lying + of_players.chain(of_others).sum::<usize>()) as u64
}
