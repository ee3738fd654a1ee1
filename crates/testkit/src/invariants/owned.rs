//! What abilities spawn keeps its owner, its cap and its lifetime.

use std::collections::BTreeMap;

use gavel_protocol::{EntityId, EntityKind, EntityView, PlayerId};
use gavel_sim::{
    Rules,
    defs::{Amount, Outcome, Prefab, Summon},
};

use super::Step;
use crate::{Check, require};

#[derive(Default)]
pub(super) struct Owned {
    known: BTreeMap<EntityId, Known>,
    /// Those whose owner was dead on the last tick.
    was_bereft: Vec<EntityId>,
}

#[derive(Clone, Copy)]
struct Known {
    owner: PlayerId,
    /// In ticks. None for one that was made under other rules.
    age: Option<u32>,
}

impl Owned {
    pub fn check(&mut self, step @ Step { world, input, .. }: &Step) -> Check {
        let (rules, before) = (world.game().rules(), std::mem::take(&mut self.known));
        let (mut counts, mut bereft) = (BTreeMap::<_, f32>::new(), Vec::new());
        for it in step.views() {
            let was = before.get(&it.id);
            require!(was.is_none_or(|was| it.owner == Some(was.owner)), "{it:?} has changed hands");
            let Some(owner) = it.owner else { continue };
            let age =
                was.map_or(Some(0), |it| Some(it.age? + 1)).filter(|_| input.reload.is_none());
            self.known.insert(it.id, Known { owner, age });
            let makers = makers_of(it, rules);
            let Some(age) =
                age.filter(|_| !makers.is_empty() && (it.health > 0 || it.max_health == 0))
            else {
                continue;
            };
            let most = |of: fn(&Summon) -> &Option<Amount>| {
                makers
                    .iter()
                    .map(|it| of(it).as_ref().map_or(f32::MAX, Amount::most))
                    .fold(0.0, f32::max)
            };
            let count = counts.entry((owner, it.kind == EntityKind::Plain, it.def)).or_default();
            *count += 1.0;
            require!(*count <= most(|it| &it.cap), "{owner:?} has {count} like {it:?}");
            let seconds = rules.tick_rate().seconds(age.saturating_sub(1));
            require!(seconds <= most(|it| &it.lifetime), "{it:?} has lasted {seconds} s");
            // An owner can die after the last look for such entities in a tick.
            let is_bereft = !world.character(owner).is_some_and(|it| it.is_alive());
            let is_bound = makers.iter().all(|it| it.dies_with_owner);
            require!(
                !(is_bound && is_bereft && self.was_bereft.contains(&it.id)),
                "{it:?} outlives its owner"
            );
            bereft.extend((is_bound && is_bereft).then_some(it.id));
        }
        self.was_bereft = bereft;
        Ok(())
    }
}

/// The outcomes of abilities, weapons and projectiles that spawn its like.
fn makers_of<'r>(entity: &EntityView, rules: &'r Rules) -> Vec<&'r Summon> {
    let is_it = |it: &Summon| match it.prefab {
        Prefab::Plain(def) => (EntityKind::Plain, def.0) == (entity.kind, entity.def),
        Prefab::Character(class) => (EntityKind::Character, class.0) == (entity.kind, entity.def),
        _ => false,
    };
    let cast = rules.abilities().iter().flat_map(|(_, it)| &it.steps);
    let steps = cast.chain(rules.projectiles().iter().flat_map(|(_, it)| &it.steps));
    let summon = |it: &'r Outcome| if let Outcome::Spawn(it) = it { Some(&**it) } else { None };
    steps.flat_map(|it| &it.outcomes).filter_map(summon).filter(|it| is_it(it)).collect()
}
