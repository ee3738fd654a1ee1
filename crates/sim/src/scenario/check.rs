//! Measures one value of a character or of the world, and judges it.

use gavel_protocol::{Actor, Score};

use super::{Miss, cast::Role, want::Want};
use crate::{Character, Rules, World, inspection::Subject, world::Datum};

pub(super) type CharacterProbe = Box<dyn Fn(&Character, Score, &Rules) -> Datum + Send + Sync>;
type RecordProbe = Box<dyn Fn(&World, Actor) -> Datum + Send + Sync>;
type WorldProbe = Box<dyn Fn(&World) -> Datum + Send + Sync>;

pub(super) enum Probe {
    Character(CharacterProbe),
    /// What the world keeps about a character, outside it.
    Record(RecordProbe),
    World(WorldProbe),
}

/// One value to measure, and what it must be.
pub(super) struct Check {
    pub line: usize,
    pub who: Option<usize>,
    pub label: String,
    pub probe: Probe,
    pub want: Want,
}

impl Check {
    pub fn judge(&self, world: &World, cast: &[Role], subjects: &[Subject]) -> Result<(), Miss> {
        let (found, whose) = match (&self.probe, self.who) {
            (Probe::Character(probe), Some(who)) => {
                let score = match subjects[who] {
                    Subject::Player(player) => world.info(player).map(|info| info.score),
                    Subject::Entity(_) => None,
                };
                let found = world.find_character(subjects[who]);
                let found =
                    found.map(|it| probe(it, score.unwrap_or_default(), world.game().rules()));
                // The broken and the dead that nobody owns leave the world.
                let gone = (self.label == "alive").then_some(Datum::Flag(false));
                (found.or(gone), format!("{}: ", cast[who].name))
            }
            (Probe::Record(probe), Some(who)) => {
                let player = match subjects[who] {
                    Subject::Player(player) => Some(player),
                    Subject::Entity(_) => None,
                };
                let found = world.find_character(subjects[who]);
                let found = found.map(|it| probe(world, it.as_instigator(player).actor));
                (found, format!("{}: ", cast[who].name))
            }
            (Probe::World(probe), _) => (Some(probe(world)), String::new()),
            (_, None) => (None, String::new()),
        };
        let actual = match found {
            Some(found) if self.want.is_met_by(&found) => return Ok(()),
            Some(found) => format!("{whose}{} = {found}", self.label),
            None => format!("{whose}no longer in the world"),
        };
        let expected = format!("{whose}{} = {}", self.label, self.want);
        Err(Miss { expected, actual, about: self.who.into_iter().collect() })
    }
}
