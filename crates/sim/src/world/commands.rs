//! The input timeline. Each character runs one command for each tick, never early and never
//! twice. It waits a short while for a late one, and after that the world stands in.

use gavel_protocol::{Command, PlayerId, Tick};

use super::{TickInput, World, records::Owner};

/// How long a silent player keeps walking as before.
const REPEAT_SECONDS: f32 = 0.1;

impl World {
    pub(super) fn run_commands(&mut self, input: &TickInput) {
        self.refresh_hitboxes();
        let now = self.state.tick;
        for (player, command) in &input.commands {
            let is_new = |clock: Tick| !clock.has_reached(command.tick);
            if now.has_reached(command.tick) && self.input_clock(*player).is_some_and(is_new) {
                self.step_without_input((*player).into(), command.tick.before(1));
                self.run_command((*player).into(), command);
            }
        }
        for (entity, command) in input.enemy_commands.iter().filter(|(_, it)| it.tick == now) {
            let owner = Owner::Itself(*entity);
            if self.character_of(owner).is_some_and(|it| it.clock().next() == now) {
                self.run_command(owner, command);
            }
        }

        // Nothing of a character that no player owns can be late.
        let oldest = now.before(self.game.rules.max_input_lag());
        let due = |owner: Owner| if owner.player().is_some() { oldest } else { now };
        let behind = self
            .state
            .records
            .iter()
            .filter(|(owner, it)| !it.character.clock().has_reached(due(**owner)));
        for owner in behind.map(|(owner, _)| *owner).collect::<Vec<_>>() {
            self.step_without_input(owner, due(owner));
        }
        self.refresh_hitboxes();
    }

    fn run_command(&mut self, owner: Owner, command: &Command) {
        let repeats = self.game.rules.tick_rate.ticks(REPEAT_SECONDS);
        if let Some(record) = self.state.records.get_mut(&owner) {
            let is_current = command.life == record.character.life();
            record.activity.note(command, self.game.rules.tick_rate.hz());
            record.last_input = (command.input, if is_current { repeats } else { 0 });
        }
        self.scratch.view_age = self.age_of(command.view);
        self.with_character(owner, |character, cx| character.step(command, cx));
        self.note_occupancy(owner);
        self.scratch.view_age = 0.0;
    }

    /// Shows the commands that follow in this tick which place a character has taken or left.
    fn note_occupancy(&mut self, owner: Owner) {
        let Some(character) = self.state.records.get(&owner).map(|it| &it.character) else {
            return;
        };
        let bodies = &mut self.scratch.hitboxes;
        let found =
            bodies.binary_search_by_key(&character.entity(), |it| Some(it.who.actor.entity));
        if let Ok(index) = found {
            bodies[index].occupies = character.occupies();
        }
    }

    /// Steps a character up to and including `tick` without its commands.
    fn step_without_input(&mut self, owner: Owner, tick: Tick) {
        while let Some(record) = self.state.records.get_mut(&owner)
            && !record.character.clock().has_reached(tick)
        {
            let (character, (last, repeats)) = (&record.character, &mut record.last_input);
            let input = match repeats.checked_sub(1) {
                Some(left) => {
                    *repeats = left;
                    *last
                }
                None => character.idle_input().holding(character.buttons_to_keep(&self.game.rules)),
            };
            let command = Command::new(character.clock().next(), character.life(), input);
            self.with_character(owner, |character, cx| character.step(&command, cx));
        }
    }

    /// The tick of the last command that a player's character ran.
    pub fn input_clock(&self, player: PlayerId) -> Option<Tick> {
        self.character(player).map(|character| character.clock())
    }
}
