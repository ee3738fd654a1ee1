//! King of the hill: a side scores for as long as it alone stands on the hill.

mod rally;

use gavel::{
    Match, Mode, Modes, Settings, Vec3,
    protocol::{CueId, PlayerId, PlayerInfo, TeamId},
};
use serde::{Deserialize, Serialize};

/// How far above or below the hill's centre feet still count, so that a jump loses nothing.
const HEIGHT: f32 = 2.0;

/// Gavel's own modes, this one, and its action.
pub fn modes() -> Modes {
    Modes::default().with::<Hill>("king_of_the_hill").with_handler("rally", rally::rally)
}

/// The settings, and the state of one match. Gavel saves and hashes all of it with the world.
#[derive(Serialize, Deserialize)]
struct Hill {
    centre: Vec3,
    radius: f32,
    ticks_per_point: u32,
    beacon: Beacon,
    control: Control,
    /// How long the holder has gone without a point.
    held_for: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Control {
    Empty,
    Held(Side),
    Contested,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Side {
    Team(TeamId),
    Alone(PlayerId),
}

impl Side {
    fn of(player: &PlayerInfo) -> Self {
        player.team.map_or(Self::Alone(player.id), Self::Team)
    }
}

/// The cues that show clients the hill. They repeat, for those who join late.
#[derive(Serialize, Deserialize)]
struct Beacon {
    empty: Option<CueId>,
    held: Option<CueId>,
    contested: Option<CueId>,
    rim: Option<CueId>,
    period: u32,
    due_in: u32,
}

impl Mode for Hill {
    fn new(settings: &Settings) -> Self {
        let second = settings.tick_rate().ticks(1.0);
        let ticks_per_point = settings.ticks("seconds_per_point").unwrap_or(second);
        if ticks_per_point == 0 {
            settings.error("seconds_per_point", "a point must take some time");
        }
        Self {
            centre: settings.require("hill").point("hill").unwrap_or_default(),
            radius: settings.number("hill_radius", 0.5..=100.0).unwrap_or(4.0),
            ticks_per_point,
            beacon: Beacon {
                empty: settings.cue("empty_cue"),
                held: settings.cue("held_cue"),
                contested: settings.cue("contested_cue"),
                rim: settings.cue("rim_cue"),
                period: second,
                due_in: 0,
            },
            control: Control::Empty,
            held_for: 0,
        }
    }

    fn on_tick(&mut self, game: &mut Match) {
        let climbers: Vec<(PlayerId, Side)> = game
            .players()
            .filter(|(_, character)| character.is_alive() && self.covers(character.position()))
            .map(|(player, _)| (player.id, Side::of(player)))
            .collect();
        let control = match climbers.first() {
            None => Control::Empty,
            Some(&(_, side)) if climbers.iter().all(|it| it.1 == side) => Control::Held(side),
            Some(_) => Control::Contested,
        };
        if control != self.control {
            (self.control, self.held_for, self.beacon.due_in) = (control, 0, 0);
        }
        if let Control::Held(_) = control {
            self.held_for += 1;
            if self.held_for == self.ticks_per_point {
                self.held_for = 0;
                climbers.iter().for_each(|&(player, _)| game.award(player, 1));
            }
        }
        self.show(game);
    }
}

impl Hill {
    fn covers(&self, feet: Vec3) -> bool {
        let offset = feet - self.centre;
        offset.with_y(0.0).length() <= self.radius && offset.y.abs() <= HEIGHT
    }

    fn show(&mut self, game: &mut Match) {
        let beacon = &mut self.beacon;
        if beacon.due_in == 0 {
            beacon.due_in = beacon.period;
            let state = match self.control {
                Control::Empty => beacon.empty,
                Control::Held(_) => beacon.held,
                Control::Contested => beacon.contested,
            };
            let rim = self.centre + Vec3::X * self.radius;
            for (cue, at) in [(state, self.centre), (beacon.rim, rim)] {
                if let Some(cue) = cue {
                    game.cue(cue, at);
                }
            }
        }
        beacon.due_in -= 1;
    }
}
