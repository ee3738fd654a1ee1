//! What a brain in the server may know: no more than a player in its place, for a few rays.

use gavel_protocol::{Actor, EntityId, EntityKind, EntityView, Event, TeamId, to_metres};
use gavel_sim::{Character, Subject, World, defs::Relevance};
use glam::Vec3;

use super::hearing::Ears;

/// The most characters that one look tests.
const MAX_CHARACTERS: usize = 16;
/// So many of the nearest are tested in every look, as are those that were in sight.
const NEAREST: usize = 4;
/// About this many other characters, and as many things, have their turn in one look.
const TURNS: usize = 6;
/// The head and the waist, as shares of a body's height.
const MARKS: [f32; 2] = [0.9, 0.5];
/// A thing is looked for this far above the floor that it lies on.
const LIFT: f32 = 0.2;

/// One character's view. Unlike a client's it has no look-ahead, as no network delays it.
#[derive(Debug, Default)]
pub(in crate::core) struct Lookout {
    /// In order of id.
    seen: Vec<EntityView>,
    next: Vec<EntityView>,
    /// The squared distance and the index of each stranger that takes a ray to see.
    characters: Vec<(f32, usize)>,
    things: Vec<usize>,
    /// The strangers in `seen` that are followed between looks.
    followed: Vec<EntityId>,
    looks: usize,
    ears: Ears,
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

    pub fn knows(&self, id: EntityId) -> bool {
        self.place_of(id).is_some()
    }

    /// Keeps its buffers.
    pub fn forget(&mut self) {
        self.seen.clear();
        self.followed.clear();
        self.ears = Ears::default();
    }

    /// Makes the view afresh from `subjects`, the world's own, and tells how many rays it cast.
    pub fn look(&mut self, world: &World, subjects: &[Subject], who: Actor, me: &Character) -> u64 {
        let rules = world.game().rules();
        let (feet, eye, is_shut_in) = (me.position(), me.eye(rules), me.is_shut_in(rules));
        let eyes = Eyes { who, team: me.team(), feet, is_shut_in };
        self.looks = self.looks.wrapping_add(1);
        self.sort_out(world, subjects, eyes);

        let (space, mut rays) = (world.space(), 0);
        let mut sees = |it: &EntityView| {
            let mut is_clear = |height: f32| {
                rays += 1;
                space.is_clear(eye, to_metres(it.position) + Vec3::Y * height)
            };
            match rules.body_size(it) {
                Some(size) => MARKS.into_iter().any(|share| is_clear(share * size.y)),
                None => is_clear(LIFT),
            }
        };
        let has_turn = |id: EntityId, of: usize| {
            (id.0 as usize).wrapping_add(self.looks).is_multiple_of(of.div_ceil(TURNS))
        };
        let knew = |id: EntityId| self.seen.binary_search_by_key(&id, |it| it.id).is_ok();
        let characters = self.characters.iter().map(|&(_, index)| &subjects[index].view);
        let due = characters.enumerate().filter(|&(rank, it)| {
            rank < NEAREST || knew(it.id) || has_turn(it.id, self.characters.len())
        });
        for (_, it) in due.take(MAX_CHARACTERS).filter(|(_, it)| sees(it)) {
            self.next.push(*it);
            self.followed.push(it.id);
        }
        let things = self.things.iter().map(|&index| &subjects[index].view);
        self.next.extend(
            things.filter(
                |it| {
                    if has_turn(it.id, self.things.len()) { sees(it) } else { knew(it.id) }
                },
            ),
        );
        self.next.sort_unstable_by_key(|it| it.id);
        std::mem::swap(&mut self.seen, &mut self.next);
        rays
    }

    /// Between looks: the strangers in view move on, and vanish if they hide.
    pub fn follow(&mut self, subjects: &[Subject]) {
        for &id in &self.followed {
            let Some(place) = self.place_of(id) else { continue };
            let now = subjects.binary_search_by_key(&id, |it| it.view.id).map(|it| &subjects[it]);
            match now {
                Ok(it) if is_public(it) && it.view.warps == self.seen[place].warps => {
                    self.seen[place] = it.view;
                }
                _ => _ = self.seen.remove(place),
            }
        }
    }

    /// What it hears of the last step, from what it cannot see.
    pub fn listen(&mut self, world: &World, me: &Character) -> Option<Event> {
        let (mut ears, eye) = (self.ears, me.eye(world.game().rules()));
        let heard =
            ears.listen(world, eye, |it| Some(it.source) != me.entity() && !self.knows(it.source));
        self.ears = ears;
        heard
    }

    fn place_of(&self, id: EntityId) -> Option<usize> {
        self.seen.binary_search_by_key(&id, |it| it.id).ok()
    }

    /// Takes all that needs no ray, and lists what does.
    fn sort_out(&mut self, world: &World, subjects: &[Subject], eyes: Eyes) {
        self.next.clear();
        self.characters.clear();
        self.things.clear();
        self.followed.clear();
        for (index, subject) in subjects.iter().enumerate() {
            let squared = to_metres(subject.view.position).distance_squared(eyes.feet);
            let is_stranger = subject.view.kind == EntityKind::Character && !eyes.is_with(subject);
            match eyes.verdict(world, subject, squared) {
                Verdict::Known => {
                    self.next.push(subject.view);
                    self.followed.extend(is_stranger.then_some(subject.view.id));
                }
                Verdict::IfInSight if is_stranger => self.characters.push((squared, index)),
                Verdict::IfInSight => self.things.push(index),
                Verdict::Unknown => {}
            }
        }
        self.characters.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }
}

fn is_public(subject: &Subject) -> bool {
    !matches!(subject.relevance, Relevance::Team | Relevance::Owner)
}

impl Eyes {
    fn owns(&self, subject: &Subject) -> bool {
        subject.view.id == self.who.entity
            || subject.owner.is_some() && subject.owner == self.who.player
    }

    fn is_with(&self, subject: &Subject) -> bool {
        self.owns(subject) || self.team.is_some() && subject.team == self.team
    }

    fn verdict(&self, world: &World, subject: &Subject, squared: f32) -> Verdict {
        let interest = world.game().interest();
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
