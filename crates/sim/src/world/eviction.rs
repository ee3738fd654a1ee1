//! Which projectile or area makes room when there are too many.

use std::collections::{BTreeMap, BinaryHeap};

use gavel_protocol::EntityId;

use super::records::Owner;

/// The oldest of an owner who has more than its share, so that nobody's things are
/// removed by another's flood. `things` have their owners, the oldest first.
pub(crate) fn evictee(
    things: impl Iterator<Item = (EntityId, Option<Owner>)> + Clone,
    newcomer: Option<Owner>,
) -> Option<EntityId> {
    let owned_by = |owner| things.clone().filter(move |it| it.1 == owner).map(|it| it.0);
    // One owner's flood, which is the usual cause, needs no table.
    if owned_by(newcomer).count() * 2 >= things.clone().count() {
        return owned_by(newcomer).next();
    }
    let mut counts = BTreeMap::new();
    things.clone().for_each(|(_, owner)| *counts.entry(owner).or_insert(0usize) += 1);
    let most = counts.values().max()?;
    things.clone().find(|(_, owner)| counts[owner] == *most).map(|it| it.0)
}

/// The same for many at once: whether each thing is one of the `excess` that go.
pub(crate) fn evictions(owners: Vec<Owner>, excess: usize) -> Vec<bool> {
    let mut counts = BTreeMap::new();
    owners.iter().for_each(|&owner| *counts.entry(owner).or_insert(0usize) += 1);
    let mut shares: BinaryHeap<_> = counts.iter().map(|(&owner, &count)| (count, owner)).collect();
    for _ in 0..excess {
        if let Some(mut largest) = shares.peek_mut() {
            largest.0 = largest.0.saturating_sub(1);
        }
    }
    let mut losses: BTreeMap<_, _> =
        shares.into_iter().map(|(kept, owner)| (owner, counts[&owner] - kept)).collect();
    let goes = |owner| losses.get_mut(&owner).filter(|it| **it > 0).map(|it| *it -= 1).is_some();
    owners.into_iter().map(goes).collect()
}
