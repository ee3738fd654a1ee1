//! AI perception: a brain in the server knows no more than a player in its place would, at the cost
//! of a few rays.

use gavel_ai::Sound;
use gavel_protocol::{Actor, EntityId, EntityKind, EntityView, to_metres};
use gavel_sim::Allegiance;
use gavel_sim::{
    Character, Subject,
    defs::{Interest, Relevance},
};
use glam::Vec3;

use super::{PerceptionContext, hearing::Hearing};

/// Each update tests this many of the nearest characters that were in sight, and as many that were
/// not.
const NEAREST: usize = 2;
/// About this many other characters are tested in turn in each update.
const CHARACTER_TURNS: usize = 3;
/// The same for other entities: while the brain watches nobody, and while it does.
const OTHER_TURNS: [usize; 2] = [6, 2];
/// The head and the waist, as shares of a body's height.
const TEST_HEIGHTS: [f32; 2] = [0.9, 0.5];
/// An item is tested at this height above the floor that it lies on.
const LIFT: f32 = 0.2;

/// One character's view. Unlike a client's it has no look-ahead, as no network delays it.
#[derive(Debug, Default)]
pub(in crate::core) struct Perception {
    /// In order of id.
    pub seen: Vec<EntityView>,
    /// The ids in `seen`, which are quicker to search by themselves.
    ids: Vec<EntityId>,
    /// For each subject, whether the view that is being made has it.
    shown: Vec<bool>,
    /// The entities that need a line-of-sight test.
    characters: Vec<Candidate>,
    others: Vec<Candidate>,
    updates: usize,
    hearing: Hearing,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    /// Its index among the subjects.
    index: usize,
    squared_distance: f32,
    was_seen: bool,
}

/// The character that perceives.
#[derive(Clone, Copy)]
struct Perceiver {
    who: Actor,
    side: Allegiance,
    feet: Vec3,
    is_shut_in: bool,
}

enum Visibility {
    Visible,
    Hidden,
    NeedsRay,
}

impl Perception {
    /// Keeps its buffers.
    pub fn clear(&mut self) {
        self.seen.clear();
        self.ids.clear();
        self.hearing = Hearing::default();
    }

    /// Rebuilds the view. The `watched` entities are tested however far away they are.
    pub fn update(
        &mut self,
        context: &PerceptionContext,
        (who, me): (Actor, &Character),
        watched: [Option<EntityId>; 2],
    ) {
        let (world, subjects) = (context.world, context.subjects());
        let rules = world.game().rules();
        let (feet, eye, is_shut_in) = (me.position(), me.eye(rules), me.is_shut_in(rules));
        self.updates = self.updates.wrapping_add(1);
        let perceiver = Perceiver { who, side: me.side(who.player), feet, is_shut_in };
        self.classify(world.game().interest(), subjects, perceiver);

        let sees = |it: &EntityView| {
            let is_clear = |up: f32| {
                context.is_clear(perceiver.side, eye, to_metres(it.position) + Vec3::Y * up)
            };
            match rules.size_of(it) {
                Some(size) => TEST_HEIGHTS.into_iter().any(|share| is_clear(share * size.y)),
                None => is_clear(LIFT),
            }
        };
        let has_turn = |id: EntityId, period: usize| {
            (id.0 as usize).wrapping_add(self.updates).is_multiple_of(period)
        };
        let reach = [false, true].map(|was_seen| reach_of_nearest(&self.characters, was_seen));
        let period = self.characters.len().div_ceil(CHARACTER_TURNS);
        for it in &self.characters {
            let view = &subjects[it.index].view;
            let is_due = it.squared_distance < reach[usize::from(it.was_seen)]
                || watched.contains(&Some(view.id))
                || has_turn(view.id, period);
            self.shown[it.index] = is_due && sees(view);
        }
        let period = self.others.len().div_ceil(OTHER_TURNS[usize::from(watched != [None; 2])]);
        for it in &self.others {
            let view = &subjects[it.index].view;
            self.shown[it.index] = if has_turn(view.id, period) { sees(view) } else { it.was_seen };
        }
        let shown = subjects.iter().zip(&self.shown).filter(|(it, is_shown)| {
            let parent = |id| subjects.binary_search_by_key(&id, |it| it.view.id);
            it.shown_with.map_or(**is_shown, |id| parent(id).is_ok_and(|it| self.shown[it]))
        });
        self.seen.clear();
        self.seen.extend(shown.map(|(it, _)| it.view.clone()));
        self.ids.clear();
        self.ids.extend(self.seen.iter().map(|it| it.id));
    }

    /// Between updates: refreshes an entity that is in view, and drops it if it hides or teleports.
    pub fn track(&mut self, id: EntityId, context: &PerceptionContext, side: Allegiance) {
        let Some(place) = self.index_of(id) else { return };
        let is_known = |it: &&Subject| match it.relevance {
            _ if it.is_revealed_to(side) => true,
            _ if side.is_with(Allegiance { team: it.team, player: it.owner }) => {
                it.relevance != Relevance::Owner
            }
            Relevance::Team | Relevance::Owner => false,
            _ => it.view.warps == self.seen[place].warps,
        };
        match context.find(id).filter(is_known) {
            Some(it) => self.seen[place] = it.view.clone(),
            None => _ = (self.seen.remove(place), self.ids.remove(place)),
        }
    }

    /// The nearest sound of the last step, but for its own team's, and not too often. One from out
    /// of view is placed as roughly as a player would hear it.
    pub fn listen(&mut self, context: &PerceptionContext, me: &Character) -> Option<Sound> {
        let (world, own, team) = (context.world, me.entity(), me.team());
        if world.noises().is_empty() {
            return None;
        }
        let foreign = (context.noises().iter())
            .filter(|(noise, side)| Some(noise.source) != own && (side.is_none() || *side != team));
        let ear = me.eye(world.game().rules());
        let noise = self.hearing.pick(world, ear, foreign.map(|(it, _)| it), |_| true)?;
        let near = if self.index_of(noise.source).is_some() { noise.at } else { noise.near() };
        Some(Sound { kind: noise.kind, near })
    }

    fn index_of(&self, id: EntityId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    /// Shows what is visible without a ray, and lists what needs one.
    fn classify(&mut self, interest: &Interest, subjects: &[Subject], perceiver: Perceiver) {
        self.shown.clear();
        self.characters.clear();
        self.others.clear();
        let mut before = self.ids.iter().peekable();
        for (index, subject @ Subject { view, .. }) in subjects.iter().enumerate() {
            let squared_distance = to_metres(view.position).distance_squared(perceiver.feet);
            let visibility = perceiver.visibility(interest, subject, squared_distance);
            self.shown.push(matches!(visibility, Visibility::Visible));
            if matches!(visibility, Visibility::NeedsRay) {
                while before.next_if(|&&id| id < view.id).is_some() {}
                let was_seen = before.peek() == Some(&&view.id);
                let is_character = view.kind == EntityKind::Character;
                let list = if is_character { &mut self.characters } else { &mut self.others };
                list.push(Candidate { index, squared_distance, was_seen });
            }
        }
    }
}

/// The squared distance within which there are at most [`NEAREST`] that were, or were not, seen.
fn reach_of_nearest(candidates: &[Candidate], was_seen: bool) -> f32 {
    let mut nearest = [f32::INFINITY; NEAREST + 1];
    for it in candidates.iter().filter(|it| it.was_seen == was_seen) {
        let mut carried = it.squared_distance;
        for place in &mut nearest {
            (*place, carried) = (place.min(carried), place.max(carried));
        }
    }
    nearest[NEAREST]
}

impl Perceiver {
    fn owns(&self, subject: &Subject) -> bool {
        subject.view.id == self.who.entity
            || subject.owner.is_some() && subject.owner == self.who.player
    }

    fn is_with(&self, subject: &Subject) -> bool {
        self.owns(subject)
            || self.side.is_with(Allegiance { team: subject.team, player: subject.owner })
    }

    fn visibility(&self, interest: &Interest, subject: &Subject, squared: f32) -> Visibility {
        let is_within = |range: Option<f32>| range.is_none_or(|range| squared <= range * range);
        let is_near = !self.is_shut_in && is_within(interest.range);
        match subject.relevance {
            // Its parent decides.
            _ if subject.shown_with.is_some() => Visibility::Hidden,
            _ if self.owns(subject) || subject.is_revealed_to(self.side) => Visibility::Visible,
            Relevance::Always => Visibility::Visible,
            Relevance::Owner => Visibility::Hidden,
            _ if self.is_with(subject) && is_within(interest.team_range) => Visibility::Visible,
            Relevance::Sight if interest.fog && is_near && !self.is_with(subject) => {
                Visibility::NeedsRay
            }
            Relevance::Sight if !interest.fog && is_near => Visibility::Visible,
            Relevance::Distance if is_near => Visibility::Visible,
            _ => Visibility::Hidden,
        }
    }
}
