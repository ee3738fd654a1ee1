//! Chooses which of the markers that a bot is shown it should act on.

use gavel_protocol::{Goal, Marker, PropId, WidgetId, WidgetKind, to_metres};
use glam::{IVec3, Vec3};

use super::find;
use crate::Senses;

/// Within this many metres, something to take or to use is worth any risk, whoever's role it is.
const AT_HAND: f32 = 7.0;
/// It has gone to a place once it is within this share of the radius.
const WELL_INSIDE: f32 = 0.85;

#[derive(Clone, Copy, Debug)]
pub(super) struct Objective {
    pub id: WidgetId,
    pub goal: Goal,
    pub at: Vec3,
    pub radius: f32,
    pub prop: Option<PropId>,
    /// It goes on with this even in a fight.
    pub is_urgent: bool,
    /// It is in the middle of using it.
    pub is_in_use: bool,
}

/// `is_under_way` tells whether it is already travelling for one.
pub(super) fn choose(senses: &Senses, is_under_way: bool) -> Option<Objective> {
    let me = senses.me.position();
    if let Some((at, within)) = senses.objectives.trial.and_then(|it| it.place) {
        let (id, at, radius) = (WidgetId(0), to_metres(at), to_metres(IVec3::splat(within)).x);
        let (goal, prop) = (Goal::Bring, None);
        return Some(Objective { id, goal, at, radius, prop, is_urgent: true, is_in_use: false });
    }
    let widgets = senses.objectives.widgets;
    let in_use = widgets.iter().find_map(|(_, it)| match it.kind {
        WidgetKind::Use { marker, .. } => Some(marker),
        _ => None,
    });
    let mut all: Vec<(Objective, f32, &str)> = (widgets.iter())
        .filter_map(|(id, widget)| match &widget.kind {
            WidgetKind::Marker(it) if it.weight > 0.0 => {
                Some((objective(*id, it, in_use == Some(*id), senses)?, it.weight, &*widget.name))
            }
            _ => None,
        })
        .collect();
    let distance = |it: &Objective| it.at.distance(me);
    // Team mates must see them in one order. One who is alone likes the nearest best.
    match senses.me.team() {
        Some(_) => all.sort_by_key(|it| it.2),
        None => all.sort_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0))),
    }
    let is_a_duty = |it: &&Objective| it.is_in_use || it.goal == Goal::Bring;
    let is_a_chance = |it: &&Objective| it.is_urgent && matches!(it.goal, Goal::Take | Goal::Use);
    let objectives = || all.iter().map(|it| &it.0);
    let role = || role(all.iter().map(|it| it.1), senses.objectives.rank).map(|it| &all[it].0);
    let chosen = objectives().find(is_a_duty).or(objectives().find(is_a_chance)).or_else(role)?;
    let is_met = match chosen.goal {
        Goal::Go => !chosen.is_urgent && !is_under_way,
        Goal::Attack => distance(chosen) < AT_HAND,
        _ => false,
    };
    (!is_met).then_some(*chosen)
}

fn objective(id: WidgetId, marker: &Marker, is_in_use: bool, senses: &Senses) -> Option<Objective> {
    if marker.on.is_some() && marker.on == senses.me.entity() {
        return None;
    }
    let seen = marker.on.and_then(|it| find(senses, it));
    let (goal, at) = (marker.goal?, to_metres(seen.map_or(marker.at, |it| it.position)));
    let (way, radius) = (at - senses.me.position(), marker.radius);
    let is_urgent = match goal {
        Goal::Bring => true,
        Goal::Go => way.with_y(0.0).length() > (radius * WELL_INSIDE).max(1.0),
        Goal::Take | Goal::Use => is_in_use || way.length() < AT_HAND,
        Goal::Hold | Goal::Escort => way.length() < radius + AT_HAND,
        Goal::Defend | Goal::Attack => false,
    };
    Some(Objective {
        id,
        goal,
        at,
        radius,
        prop: marker.prop.filter(|&it| senses.rules.props().get(it).is_some()),
        is_urgent,
        is_in_use,
    })
}

/// Which of these weights the player of this rank serves. The Sainte-Laguë method keeps the
/// shares fair in a team of any size, and a newcomer changes nobody's role.
fn role(weights: impl Iterator<Item = f32>, rank: usize) -> Option<usize> {
    let mut shares: Vec<(f32, f32)> = weights.map(|weight| (weight, 1.0)).collect();
    let mut last = None;
    for _ in 0..=rank {
        let claim = |index: &usize| shares[*index].0 / shares[*index].1;
        let index = (0..shares.len()).rev().max_by(|a, b| claim(a).total_cmp(&claim(b)))?;
        shares[index].1 += 2.0;
        last = Some(index);
    }
    last
}

#[cfg(test)]
mod tests {
    use super::role;

    #[test]
    fn a_team_is_shared_out_by_weight() {
        let roles = |weights: &[f32], players| -> Vec<usize> {
            (0..players).filter_map(|rank| role(weights.iter().copied(), rank)).collect()
        };
        assert_eq!(roles(&[1.0, 1.0], 4), [0, 1, 0, 1]);
        assert_eq!(roles(&[1.0, 4.0], 5), [1, 1, 0, 1, 1]);
        assert!(roles(&[], 3).is_empty());
    }
}
