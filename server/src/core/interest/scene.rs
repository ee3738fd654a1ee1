//! One tick's entities, indexed for relevancy queries.

use std::collections::BTreeMap;

use gavel_protocol::{EntityId, EntityView, PlayerId, TeamId, Tick, TickRate};
use gavel_sim::{Subject, World, defs::Relevance};
use glam::Vec3;

use super::{grid::Grid, obstacles::Obstacles, visibility_bounds::VisibilityBounds};

/// Every list and grid holds indices into `entities` and `bounds`, which are in order of id.
pub(super) struct Scene<'a> {
    pub tick: Tick,
    pub rate: TickRate,
    pub obstacles: Obstacles<'a>,
    pub range: f32,
    pub team_range: f32,
    pub entities: Vec<SceneEntity>,
    pub bounds: Vec<VisibilityBounds<'a>>,
    /// Entities that existed a tick ago and no longer do.
    pub gone: Vec<EntityId>,
    pub always: Vec<usize>,
    /// Those that an effect shows to somebody.
    pub revealed: Vec<(usize, Subject)>,
    /// Each entity that is shown only with another, and that other.
    pub children: Vec<(usize, usize)>,
    by_owner: Vec<(PlayerId, usize)>,
    pub by_team: BTreeMap<TeamId, Grid>,
    pub by_distance: Grid,
    pub by_sight: Grid,
}

/// The few fields that every nearby viewer reads, packed for the cache.
pub(super) struct SceneEntity {
    pub id: EntityId,
    pub feet: Vec3,
    pub owner: Option<PlayerId>,
    pub team: Option<TeamId>,
    pub is_mover: bool,
    /// It has just appeared or teleported.
    pub is_new: bool,
}

impl<'a> Scene<'a> {
    /// `before` are the entities of a tick ago.
    pub fn new(world: &'a World, subjects: &[Subject], before: &[EntityView]) -> Self {
        let (rules, settings) = (world.game().rules(), world.game().interest());
        let bounds: Vec<_> =
            subjects.iter().map(|it| VisibilityBounds::new(&it.view, world)).collect();
        let (mut always, mut distant, mut fogged) = (Vec::new(), Vec::new(), Vec::new());
        let (mut by_owner, mut by_team) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let (mut entities, mut gone) = (Vec::with_capacity(subjects.len()), Vec::new());
        let mut children = Vec::new();
        let mut before = before.iter().peekable();
        for (index, (subject, body)) in subjects.iter().zip(&bounds).enumerate() {
            let Subject { ref view, owner, team, relevance, shown_with, .. } = *subject;
            gone.extend(
                std::iter::from_fn(|| before.next_if(|it| it.id < view.id)).map(|it| it.id),
            );
            let is_new =
                before.next_if(|it| it.id == view.id).is_none_or(|it| it.warps != view.warps);
            let (feet, is_mover) = (body.feet, body.is_mover());
            entities.push(SceneEntity { id: view.id, feet, owner, team, is_mover, is_new });
            if let Some(root) = shown_with {
                let root = subjects.binary_search_by_key(&root, |it| it.view.id);
                children.extend(root.map(|root| (index, root)));
                continue;
            }
            by_owner.extend(owner.map(|owner| (owner, index)));
            let item = (index as u32, feet);
            if let Some(team) = team.filter(|_| relevance != Relevance::Owner) {
                by_team.entry(team).or_default().push(item);
            }
            match relevance {
                Relevance::Always => always.push(index),
                Relevance::Sight if settings.fog => fogged.push(item),
                Relevance::Sight | Relevance::Distance => distant.push(item),
                Relevance::Team | Relevance::Owner => {}
            }
        }
        gone.extend(before.map(|it| it.id));
        by_owner.sort_unstable();
        let grid = |items: &[(u32, Vec3)]| Grid::new(rules.level().bounds(), items);
        Self {
            tick: world.tick(),
            rate: rules.tick_rate(),
            obstacles: Obstacles::new(world),
            team_range: settings.team_range.unwrap_or(f32::INFINITY),
            range: settings.range.unwrap_or(f32::INFINITY),
            revealed: subjects
                .iter()
                .enumerate()
                .filter(|(_, it)| !it.revealed_to.is_empty())
                .map(|(index, it)| (index, it.clone()))
                .collect(),
            by_distance: grid(&distant),
            by_sight: grid(&fogged),
            by_team: by_team.iter().map(|(&team, members)| (team, grid(members))).collect(),
            entities,
            bounds,
            gone,
            always,
            children,
            by_owner,
        }
    }

    /// What even one with no eyes in the world is shown, in order.
    pub fn public(&self) -> Vec<usize> {
        let children =
            self.children.iter().filter(|(_, root)| self.always.binary_search(root).is_ok());
        let mut all: Vec<usize> =
            self.always.iter().copied().chain(children.map(|it| it.0)).collect();
        all.sort_unstable();
        all
    }

    pub fn find(&self, id: EntityId) -> Option<usize> {
        self.entities.binary_search_by_key(&id, |it| it.id).ok()
    }

    pub fn owned_by(&self, player: PlayerId) -> impl Iterator<Item = usize> {
        let first = self.by_owner.partition_point(|&(owner, _)| owner < player);
        self.by_owner[first..].iter().take_while(move |it| it.0 == player).map(|it| it.1)
    }
}
