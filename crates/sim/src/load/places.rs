//! Loads a level's spawns and hazards, and judges the places of all that it puts somewhere.

use gavel_protocol::{Angle, AreaId, ClassId, TeamId};
use glam::Vec3;

use super::{Names, tiles::Tiles};
use crate::{Level, Rules, data::Fields, movement::Body, secrets::SpawnPoint};

/// In a level, these stand for the first two teams of a mode that calls its own something else.
const STOCK_TEAMS: [&str; 2] = ["red", "blue"];

/// A level's file, and all that has loaded before its places.
pub(crate) struct LevelFile<'a> {
    pub fields: &'a Fields<'a>,
    pub(super) tiles: &'a Tiles,
    pub names: &'a Names<'a>,
    pub(super) rules: &'a Rules,
    /// None if its shapes had errors.
    pub level: Option<&'a Level>,
}

pub(crate) fn facing(fields: &Fields) -> Angle {
    Angle::from_radians(fields.radians("facing"))
}

impl LevelFile<'_> {
    /// What `read` makes of each entry of a list, in each tile.
    pub fn all<T>(&self, key: &'static str, read: fn(&Self, &Fields) -> Option<T>) -> Vec<T> {
        self.tiles.all(self.fields.optional(key)).filter_map(|it| read(self, &it)).collect()
    }

    pub(super) fn spawns(&self) -> Vec<SpawnPoint> {
        let (spawns, listed) = (self.all("spawn", Self::spawn), self.fields.optional("spawn"));
        let has_spawn = |team| spawns.iter().any(|it| it.team.is_none_or(|own| own == team));
        if listed.list().next().is_none() {
            listed.error("the level has no [[spawn]], so nobody could play");
        } else if let Some(team) = self.rules.player_teams().find(|&team| !has_spawn(team)) {
            listed.error(format_args!("the team {:?} has no spawn", self.rules.teams.name(team)));
        }
        spawns
    }

    /// Where players have no teams, a level's unknown teams mean nothing, so one level serves both
    /// kinds of game.
    pub fn team(&self, fields: &Fields) -> Option<TeamId> {
        let (team, all) = (fields.get("team"), &self.rules.teams);
        let stock = STOCK_TEAMS.iter().position(|&it| Some(it) == team.text());
        let has_own_names = STOCK_TEAMS.iter().all(|it| all.id(it).is_none());
        match (self.rules.player_teams, stock) {
            (0, _) => all.id(team.text()?),
            (2.., Some(place)) if has_own_names => self.rules.player_teams().nth(place),
            _ => team.id(all),
        }
    }

    fn spawn(&self, fields: &Fields) -> Option<SpawnPoint> {
        let (yaw, team) = (facing(fields), self.team(fields));
        if team.is_some_and(|team| !self.rules.is_for_players(team)) {
            fields.get("team").error("a spawn is for players, and this is an enemies' team");
        }
        let feet = fields.get("at").point()?;
        let mut playable = self.rules.classes.iter().filter(|(_, class)| class.playable);
        if let Some((class, _)) = playable.find(|(class, _)| !self.fits(*class, feet)) {
            let class = self.rules.classes.name(class);
            fields.error(format_args!(
                "a {class} does not fit at this spawn: it is in a solid, or out of bounds"
            ));
        }
        Some(SpawnPoint { feet, yaw, team })
    }

    pub(super) fn hazard(&self, fields: &Fields) -> Option<(AreaId, Vec3)> {
        fields.get("area").id(&self.names.areas).zip(fields.get("at").point())
    }

    pub fn fits(&self, class: ClassId, feet: Vec3) -> bool {
        let class = &self.rules.classes[class];
        self.level.is_none_or(|level| {
            Body::place(level, &class.move_params, class.height(false), feet).is_some()
        })
    }
}
