//! One tick's entities, indexed by who may be told of them.

use std::collections::BTreeMap;

use gavel_protocol::{EntityId, PlayerId, TeamId, Tick, TickRate, snapshot::View};
use gavel_sim::{Subject, World, defs::Relevance};

use super::{figure::Figure, grid::Grid, obstacles::Obstacles};

/// Every list and grid holds indices into `subjects`.
pub(super) struct Scene<'a> {
    pub tick: Tick,
    pub rate: TickRate,
    pub obstacles: Obstacles<'a>,
    pub range: f32,
    pub team_range: f32,
    pub subjects: Vec<Subject>,
    pub figures: Vec<Figure<'a>>,
    /// Whether each has just appeared or teleported.
    pub is_new: Vec<bool>,
    pub always: Vec<usize>,
    pub by_owner: BTreeMap<PlayerId, Vec<usize>>,
    pub by_team: BTreeMap<TeamId, Grid>,
    pub by_distance: Grid,
    pub by_sight: Grid,
}

impl<'a> Scene<'a> {
    pub fn new(world: &'a World, before: &View) -> Self {
        let (rules, settings) = (world.game().rules(), world.game().interest());
        let subjects = world.subjects();
        let figures: Vec<_> = subjects.iter().map(|it| Figure::new(&it.view, world)).collect();
        let (mut always, mut distant, mut fogged) = (Vec::new(), Vec::new(), Vec::new());
        let mut by_owner = BTreeMap::<_, Vec<_>>::new();
        let mut by_team = BTreeMap::<_, Vec<_>>::new();
        for (index, subject) in subjects.iter().enumerate() {
            if let Some(owner) = subject.owner {
                by_owner.entry(owner).or_default().push(index);
            }
            if let Some(team) = subject.team.filter(|_| subject.relevance != Relevance::Owner) {
                by_team.entry(team).or_default().push(index);
            }
            match subject.relevance {
                Relevance::Always => always.push(index),
                Relevance::Sight if settings.fog => fogged.push(index),
                Relevance::Sight | Relevance::Distance => distant.push(index),
                Relevance::Team | Relevance::Owner => {}
            }
        }
        let grid = |of: &[usize]| {
            Grid::new(rules.level().bounds(), of.iter().map(|&it| (it, figures[it].feet)).collect())
        };
        let is_new =
            |it: &Subject| before.get(it.view.id).is_none_or(|old| old.warps != it.view.warps);
        Self {
            tick: world.tick(),
            rate: rules.tick_rate(),
            obstacles: Obstacles::new(world),
            team_range: settings.team_range.unwrap_or(f32::INFINITY),
            range: settings.range.unwrap_or(f32::INFINITY),
            is_new: subjects.iter().map(is_new).collect(),
            by_distance: grid(&distant),
            by_sight: grid(&fogged),
            by_team: by_team.iter().map(|(&team, members)| (team, grid(members))).collect(),
            subjects,
            figures,
            always,
            by_owner,
        }
    }

    pub fn find(&self, id: EntityId) -> Option<usize> {
        self.subjects.binary_search_by_key(&id, |subject| subject.view.id).ok()
    }
}
