//! What a brain in the server may know: no more than a player in its place, for a few rays.

use gavel_ai::Sound;
use gavel_protocol::{Actor, EntityId, EntityKind, EntityView, TeamId, to_metres};
use gavel_sim::{Character, Subject, World, defs::Relevance};
use glam::Vec3;

use super::{Surroundings, hearing::Ears};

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

    fn knows(&self, id: EntityId) -> bool {
        self.place_of(id).is_some()
    }

    /// Keeps its buffers.
    pub fn forget(&mut self) {
        self.seen.clear();
        self.ears = Ears::default();
    }

    /// Makes the view afresh.
    pub fn look(&mut self, around: &Surroundings, who: Actor, me: &Character) {
        let (world, subjects) = (around.world, around.subjects());
        let rules = world.game().rules();
        let (feet, eye, is_shut_in) = (me.position(), me.eye(rules), me.is_shut_in(rules));
        let eyes = Eyes { who, team: me.team(), feet, is_shut_in };
        self.looks = self.looks.wrapping_add(1);
        self.sort_out(world, subjects, eyes);

        let sees = |it: &EntityView| {
            let is_clear = |up: f32| around.is_clear(eye, to_metres(it.position) + Vec3::Y * up);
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
        self.next.extend(due.take(MAX_CHARACTERS).map(|(_, it)| it).filter(|it| sees(it)));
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
            None => _ = self.seen.remove(place),
        }
    }

    /// Adds what it hears of the last step, but for its own team. What is out of view is heard as
    /// a player would hear it: roughly, and not too often.
    pub fn listen(&mut self, around: &Surroundings, me: &Character, heard: &mut Vec<Sound>) {
        let foreign = around.noises().iter().filter(|(noise, team)| {
            Some(noise.source) != me.entity() && (team.is_none() || *team != me.team())
        });
        let (world, mut ears) = (around.world, self.ears);
        let (seen, unseen) = (foreign.clone().map(|(it, _)| it), foreign.map(|(it, _)| it));
        let ear = || me.eye(world.game().rules());
        let seen = seen.filter(|it| self.knows(it.source) && world.is_audible(it, ear()));
        heard.extend(seen.map(|it| Sound { kind: it.kind, near: it.at }));
        let mut unseen = unseen.filter(|it| !self.knows(it.source)).peekable();
        if unseen.peek().is_some() {
            let noise = ears.pick(world, ear(), unseen);
            heard.extend(noise.map(|it| Sound { kind: it.kind, near: it.near() }));
        }
        self.ears = ears;
    }

    fn place_of(&self, id: EntityId) -> Option<usize> {
        self.seen.binary_search_by_key(&id, |it| it.id).ok()
    }

    /// Takes all that needs no ray, and lists what does.
    fn sort_out(&mut self, world: &World, subjects: &[Subject], eyes: Eyes) {
        self.next.clear();
        self.characters.clear();
        self.things.clear();
        for (index, subject) in subjects.iter().enumerate() {
            let squared = to_metres(subject.view.position).distance_squared(eyes.feet);
            let is_character = subject.view.kind == EntityKind::Character;
            match eyes.verdict(world, subject, squared) {
                Verdict::Known => self.next.push(subject.view),
                Verdict::IfInSight if is_character => self.characters.push((squared, index)),
                Verdict::IfInSight => self.things.push(index),
                Verdict::Unknown => {}
            }
        }
        self.characters.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }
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
