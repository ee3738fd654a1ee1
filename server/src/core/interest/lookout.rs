//! What a brain in the server may know: no more than a player in its place, for a few rays.

use gavel_ai::Sound;
use gavel_protocol::{Actor, EntityId, EntityKind, EntityView, TeamId, to_metres};
use gavel_sim::{
    Character, Subject,
    defs::{Interest, Relevance},
};
use glam::Vec3;

use super::{Surroundings, hearing::Ears};

/// Each look tests so many of the nearest characters that were in sight, and of those that were not.
const NEAREST: usize = 2;
/// About this many other characters have their turn in one look.
const CHARACTER_TURNS: usize = 3;
/// The same for things: while the brain watches nobody, and while it does.
const THING_TURNS: [usize; 2] = [6, 2];
/// The head and the waist, as shares of a body's height.
const MARKS: [f32; 2] = [0.9, 0.5];
/// A thing is looked for this far above the floor that it lies on.
const LIFT: f32 = 0.2;

/// One character's view. Unlike a client's it has no look-ahead, as no network delays it.
#[derive(Debug, Default)]
pub(in crate::core) struct Lookout {
    /// In order of id.
    seen: Vec<EntityView>,
    /// Those of `seen`, which are quicker to search by themselves.
    ids: Vec<EntityId>,
    /// For each subject, whether the view that is being made has it.
    shown: Vec<bool>,
    /// The strangers that take a ray to see.
    characters: Vec<Stranger>,
    things: Vec<Stranger>,
    looks: usize,
    ears: Ears,
}

#[derive(Clone, Copy, Debug)]
struct Stranger {
    /// Among the subjects.
    index: usize,
    squared_distance: f32,
    was_seen: bool,
}

/// Whose eyes they are.
#[derive(Clone, Copy)]
struct Eyes {
    who: Actor,
    team: Option<TeamId>,
    feet: Vec3,
    is_shut_in: bool,
}

enum Verdict {
    Known,
    Unknown,
    IfInSight,
}

impl Lookout {
    /// In order of id.
    pub fn entities(&self) -> &[EntityView] {
        &self.seen
    }

    /// Keeps its buffers.
    pub fn forget(&mut self) {
        self.seen.clear();
        self.ids.clear();
        self.ears = Ears::default();
    }

    /// Makes the view afresh. Those that are `watched` are tested however far they are.
    pub fn look(
        &mut self,
        around: &Surroundings,
        (who, me): (Actor, &Character),
        watched: [Option<EntityId>; 2],
    ) {
        let (world, subjects) = (around.world, around.subjects());
        let rules = world.game().rules();
        let (feet, eye, is_shut_in) = (me.position(), me.eye(rules), me.is_shut_in(rules));
        self.looks = self.looks.wrapping_add(1);
        self.sort_out(
            world.game().interest(),
            subjects,
            Eyes { who, team: me.team(), feet, is_shut_in },
        );

        let sees = |it: &EntityView| {
            let is_clear = |up: f32| around.is_clear(eye, to_metres(it.position) + Vec3::Y * up);
            match rules.body_size(it) {
                Some(size) => MARKS.into_iter().any(|share| is_clear(share * size.y)),
                None => is_clear(LIFT),
            }
        };
        let has_turn = |id: EntityId, period: usize| {
            (id.0 as usize).wrapping_add(self.looks).is_multiple_of(period)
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
        let period = self.things.len().div_ceil(THING_TURNS[usize::from(watched != [None; 2])]);
        for it in &self.things {
            let view = &subjects[it.index].view;
            self.shown[it.index] = if has_turn(view.id, period) { sees(view) } else { it.was_seen };
        }
        let shown = subjects.iter().zip(&self.shown).filter(|(_, is_shown)| **is_shown);
        self.seen.clear();
        self.seen.extend(shown.map(|(it, _)| it.view));
        self.ids.clear();
        self.ids.extend(self.seen.iter().map(|it| it.id));
    }

    /// Between looks: one that is in view moves on, and vanishes if it hides or teleports.
    pub fn follow(&mut self, id: EntityId, around: &Surroundings, team: Option<TeamId>) {
        let Some(place) = self.place_of(id) else { return };
        let is_known = |it: &&Subject| match it.relevance {
            _ if it.team.is_some() && it.team == team => it.relevance != Relevance::Owner,
            Relevance::Team | Relevance::Owner => false,
            _ => it.view.warps == self.seen[place].warps,
        };
        match around.find(id).filter(is_known) {
            Some(it) => self.seen[place] = it.view,
            None => _ = (self.seen.remove(place), self.ids.remove(place)),
        }
    }

    /// The nearest sound of the last step, but for its own team's, and not too often. One from out
    /// of view is placed as roughly as a player would hear it.
    pub fn listen(&mut self, around: &Surroundings, me: &Character) -> Option<Sound> {
        let (world, own, team) = (around.world, me.entity(), me.team());
        if world.noises().is_empty() {
            return None;
        }
        let foreign = (around.noises().iter())
            .filter(|(noise, side)| Some(noise.source) != own && (side.is_none() || *side != team));
        let ear = me.eye(world.game().rules());
        let noise = self.ears.pick(world, ear, foreign.map(|(it, _)| it), |_| true)?;
        let near = if self.place_of(noise.source).is_some() { noise.at } else { noise.near() };
        Some(Sound { kind: noise.kind, near })
    }

    fn place_of(&self, id: EntityId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    /// Shows all that needs no ray, and lists what does.
    fn sort_out(&mut self, interest: &Interest, subjects: &[Subject], eyes: Eyes) {
        self.shown.clear();
        self.characters.clear();
        self.things.clear();
        let mut before = self.ids.iter().peekable();
        for (index, subject @ Subject { view, .. }) in subjects.iter().enumerate() {
            let squared_distance = to_metres(view.position).distance_squared(eyes.feet);
            let verdict = eyes.verdict(interest, subject, squared_distance);
            self.shown.push(matches!(verdict, Verdict::Known));
            if matches!(verdict, Verdict::IfInSight) {
                while before.next_if(|&&id| id < view.id).is_some() {}
                let was_seen = before.peek() == Some(&&view.id);
                let is_character = view.kind == EntityKind::Character;
                let list = if is_character { &mut self.characters } else { &mut self.things };
                list.push(Stranger { index, squared_distance, was_seen });
            }
        }
    }
}

/// The squared distance within which there are at most [`NEAREST`] that were, or were not, seen.
fn reach_of_nearest(strangers: &[Stranger], was_seen: bool) -> f32 {
    let mut nearest = [f32::INFINITY; NEAREST + 1];
    for it in strangers.iter().filter(|it| it.was_seen == was_seen) {
        let mut carried = it.squared_distance;
        for place in &mut nearest {
            (*place, carried) = (place.min(carried), place.max(carried));
        }
    }
    nearest[NEAREST]
}

impl Eyes {
    fn owns(&self, subject: &Subject) -> bool {
        subject.view.id == self.who.entity
            || subject.owner.is_some() && subject.owner == self.who.player
    }

    fn is_with(&self, subject: &Subject) -> bool {
        self.owns(subject) || self.team.is_some() && subject.team == self.team
    }

    fn verdict(&self, interest: &Interest, subject: &Subject, squared: f32) -> Verdict {
        let is_within = |range: Option<f32>| range.is_none_or(|range| squared <= range * range);
        let is_near = !self.is_shut_in && is_within(interest.range);
        match subject.relevance {
            _ if self.owns(subject) => Verdict::Known,
            Relevance::Always => Verdict::Known,
            Relevance::Owner => Verdict::Unknown,
            _ if self.is_with(subject) && is_within(interest.team_range) => Verdict::Known,
            Relevance::Sight if interest.fog && is_near && !self.is_with(subject) => {
                Verdict::IfInSight
            }
            Relevance::Sight if !interest.fog && is_near => Verdict::Known,
            Relevance::Distance if is_near => Verdict::Known,
            _ => Verdict::Unknown,
        }
    }
}
