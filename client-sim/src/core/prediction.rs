//! Client-side prediction of the own character, and reconciliation with the server.

use std::collections::VecDeque;

use gavel_protocol::{Command, MAX_LEAD_SECONDS, Tick};
use gavel_sim::{Character, Surroundings};
use glam::Vec3;

use super::present::Cues;

#[derive(Debug, Default)]
pub(super) struct Prediction {
    /// The latest authoritative state.
    confirmed: Option<Character>,
    /// Each command that the server has yet to run, with the character after it.
    ahead: VecDeque<(Command, Character)>,
}

/// What the server's answer did to the prediction.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reconciled {
    /// The answer differed in something that the client predicts.
    pub corrected: bool,
    /// From the newest predicted position to where it was before.
    pub error: Vec3,
}

impl Prediction {
    pub fn confirmed(&self) -> Option<&Character> {
        self.confirmed.as_ref()
    }

    /// The character after the newest command.
    pub fn newest(&self) -> Option<&Character> {
        self.ahead.back().map(|(_, character)| character).or(self.confirmed())
    }

    /// The commands that the server has yet to run.
    pub fn into_commands(self) -> impl Iterator<Item = Command> {
        self.ahead.into_iter().map(|(command, _)| command)
    }

    /// Predicts a new command, and tells whether it could.
    pub fn advance(
        &mut self,
        command: Command,
        around: Surroundings,
        cues: Option<&mut Cues>,
    ) -> bool {
        let Some(mut character) = self.newest().cloned() else { return false };
        // No command is made further ahead than this, so past it the authoritative state is too
        // old.
        let horizon = (MAX_LEAD_SECONDS + 1) * around.rules.tick_rate().hz();
        let age = self.confirmed().map_or(0, |it| it.clock().until(command.tick));
        let is_predictable = !character.clock().has_reached(command.tick) && age <= horizon;
        if is_predictable {
            run(&mut character, &command, around, cues);
            self.ahead.push_back((command, character));
        }
        is_predictable
    }

    /// Takes the server's state, and if it is not as predicted, replays the commands since.
    pub fn reconcile(
        &mut self,
        authoritative: Character,
        around: Surroundings,
        mut cues: Option<&mut Cues>,
    ) -> Reconciled {
        let before = self.newest().map(Character::position);
        let mut expected = self.confirmed.take();
        let doubted_from = expected.as_ref().map_or(authoritative.clock(), Character::clock);
        while let Some((_, passed)) =
            self.ahead.pop_front_if(|(it, _)| authoritative.clock().has_reached(it.tick))
        {
            expected = Some(passed);
        }
        // The server may have filled in ticks for which no command was made.
        let expected = expected.filter(|it| it.clock() == authoritative.clock());
        let mut result = Reconciled::default();
        if expected.as_ref() != Some(&authoritative) {
            let is_same_pawn = |it: &Character| {
                (it.life(), it.warps()) == (authoritative.life(), authoritative.warps())
            };
            result.corrected = expected.is_some_and(|it| {
                is_same_pawn(&it) && !it.agrees_with(&authoritative, around.rules)
            });
            if let Some(cues) = cues.as_deref_mut() {
                cues.doubt_after(if result.corrected {
                    doubted_from
                } else {
                    authoritative.clock()
                });
            }
            let mut character = authoritative.clone();
            for (command, after) in &mut self.ahead {
                run(&mut character, command, around, cues.as_deref_mut());
                after.clone_from(&character);
            }
            result.error = before.map_or(Vec3::ZERO, |before| before - character.position());
            if let Some(cues) = cues {
                cues.end_undone(&character, around.player);
            }
        }
        self.confirmed = Some(authoritative);
        result
    }
}

/// Ticks that were skipped, as after a stall, pass with no controls held.
fn run(
    character: &mut Character,
    command: &Command,
    around: Surroundings,
    cues: Option<&mut Cues>,
) {
    let last_skipped: Tick = command.tick.before(1);
    while !character.clock().has_reached(last_skipped) {
        let idle = Command::new(character.clock().next(), character.life(), character.idle_input());
        character.predict(&idle, around, None);
    }
    match cues {
        Some(cues) => {
            character.predict(command, around, Some(&mut |event| cues.foresee(command.tick, event)))
        }
        None => character.predict(command, around, None),
    }
}
