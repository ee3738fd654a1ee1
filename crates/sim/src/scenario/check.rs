//! Measures one value of a character or of the world, and judges it.

use gavel_protocol::{Actor, PlayerInfo, Score};

use super::{Miss, cast::Role, want::Want};
use crate::{Character, PlayerState, Rules, World, inspection::Subject, world::Datum};

/// One of the cast, in its world.
pub(super) struct Member<'w> {
    pub world: &'w World,
    pub rules: &'w Rules,
    pub actor: Actor,
    pub character: &'w Character,
    pub state: &'w PlayerState,
}

impl<'w> Member<'w> {
    fn find(subject: Subject, world: &'w World) -> Option<Self> {
        let player = if let Subject::Player(player) = subject { Some(player) } else { None };
        let actor = world.find_character(subject)?.as_instigator(player).actor;
        let (character, state) = world.facts(Some(actor)).who?;
        Some(Self { world, rules: world.game().rules(), actor, character, state })
    }

    pub fn info(&self) -> Option<&PlayerInfo> {
        self.world.info(self.actor.player?)
    }

    pub fn score(&self) -> Score {
        self.info().map(|info| info.score).unwrap_or_default()
    }
}

pub(super) enum Probe {
    /// Of the character at this place in the cast.
    Member(usize, Box<dyn Fn(&Member) -> Datum + Send + Sync>),
    World(Box<dyn Fn(&World) -> Datum + Send + Sync>),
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
        let (found, whose) = match &self.probe {
            Probe::Member(who, probe) => {
                let found = Member::find(subjects[*who], world).map(|it| probe(&it));
                // The broken and the dead that nobody owns leave the world.
                let gone = (self.label == "alive").then_some(Datum::Flag(false));
                (found.or(gone), format!("{}: ", cast[*who].name))
            }
            Probe::World(probe) => (Some(probe(world)), String::new()),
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
