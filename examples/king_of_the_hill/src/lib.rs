//! King of the hill: a team scores for as long as it alone stands on the hill.

mod rally;

use gavel::{
    Match, Mode, Modes, Query, Settings, Value,
    protocol::{EntityDefId, EntityKind, VariableId, to_metres},
};
use serde::{Deserialize, Serialize};

/// Gavel's own modes, this one, and its action.
pub fn modes() -> Modes {
    Modes::default().with::<Hill>("king_of_the_hill").with_handler("rally", rally::rally)
}

/// The settings, and the state of one match. Gavel saves and hashes all of it with the world.
#[derive(Serialize, Deserialize)]
struct Hill {
    entity: EntityDefId,
    /// The hill's variables, which clients read.
    holder: VariableId,
    contested: VariableId,
    ticks_per_point: u32,
    /// How long the holder has gone without a point.
    held_for: u32,
}

impl Mode for Hill {
    fn new(settings: &Settings) -> Self {
        if !settings.has_teams() {
            settings.error("teams", "the hill is held by a team, so name some");
        }
        let second = settings.tick_rate().ticks(1.0);
        let ticks_per_point = settings.ticks("seconds_per_point").unwrap_or(second);
        if ticks_per_point == 0 {
            settings.error("seconds_per_point", "a point must take some time");
        }
        let variable = |key| settings.require(key).variable(key).unwrap_or_default();
        Self {
            entity: settings.require("hill").entity("hill").unwrap_or_default(),
            holder: variable("holder"),
            contested: variable("contested"),
            ticks_per_point,
            held_for: 0,
        }
    }

    fn on_tick(&mut self, game: &mut Match) {
        let hills = Query { entity: Some(self.entity), ..Query::default() };
        let Some(hill) = game.find(hills).next() else { return };
        let radius = game.rules().entities()[self.entity].size.x / 2.0;
        let nearby = Query {
            within: Some((to_metres(hill.position), radius)),
            kind: Some(EntityKind::Character),
            ..Query::default()
        };
        let living = game.find(nearby).filter(|it| it.health > 0);
        let climbers: Vec<_> = living.filter_map(|it| it.player.zip(it.team)).collect();
        let first_team = climbers.first().map(|&(_, team)| team);
        let is_contested = climbers.iter().any(|&(_, team)| Some(team) != first_team);
        let holder = first_team.filter(|_| !is_contested).map(Value::Team);

        if holder != game.variable(self.holder, hill.id) {
            self.held_for = 0;
        }
        // Only a change is sent to clients. A variable of another type would be refused.
        game.set_variable(self.holder, hill.id, holder).ok();
        game.set_variable(self.contested, hill.id, Some(Value::Flag(is_contested))).ok();
        self.held_for += u32::from(holder.is_some());
        if self.held_for == self.ticks_per_point {
            self.held_for = 0;
            climbers.iter().for_each(|&(player, _)| game.award(player, 1));
        }
    }
}
