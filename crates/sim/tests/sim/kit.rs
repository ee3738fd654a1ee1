//! The test game with changes.

use gavel_sim::Source;
use gavel_testkit::{A, B, C, Rig};

use crate::{
    game::{GAME, LEVEL, edited, source},
    scripted,
};

#[derive(Clone)]
pub struct Kit {
    game: String,
    level: String,
    extra: String,
}

impl Kit {
    /// The test game, and `definitions` in a file of their own.
    pub fn new(definitions: &str) -> Self {
        Self {
            game: GAME.into(),
            level: LEVEL.into(),
            extra: format!("version = 1\n{definitions}"),
        }
    }

    /// The test game with one ability, `it`, and then `definitions`.
    pub fn ability(body: &str, definitions: &str) -> Self {
        Self::new(&format!("{definitions}\n[ability.it]\n{body}")).abilities(&["it"])
    }

    pub fn edit(self, old: &str, new: &str) -> Self {
        Self { game: edited(&self.game, old, new), ..self }
    }

    /// Adds keys to a table of the test game.
    pub fn set(self, table: &str, keys: &str) -> Self {
        self.edit(&format!("[{table}]"), &format!("[{table}]\n{keys}"))
    }

    pub fn abilities(self, names: &[&str]) -> Self {
        self.edit(r#"["bolt", "beam", "hex", "ward"]"#, &format!("{names:?}"))
    }

    pub fn weapons(self, names: &[&str]) -> Self {
        self.edit(r#"["rifle", "shotgun"]"#, &format!("{names:?}"))
    }

    pub fn teams(self) -> Self {
        self.edit(r#""deathmatch""#, "\"team_deathmatch\"\nteams = [\"red\", \"blue\"]")
    }

    /// With teams, under the mode that [`scripted::call`] needs.
    pub fn scripted(self) -> Self {
        self.teams().edit("team_deathmatch", "scripted")
    }

    pub fn level(self, more: &str) -> Self {
        Self { level: format!("{}\n{more}", self.level), ..self }
    }

    pub fn source(&self) -> Source {
        let files =
            [("game.toml", &self.game), ("level.toml", &self.level), ("x.toml", &self.extra)];
        files.into_iter().fold(source(), |all, (path, text)| all.with_file(path, text))
    }

    pub fn duel(&self) -> Rig {
        Rig::duel_in(&self.source())
    }

    /// A duel with C 3 m to A's right. With teams, C is on A's.
    pub fn trio(&self) -> Rig {
        let mut rig = Rig::playing(scripted::load(&self.source()), 1, &[A, B, C]);
        rig.put(A, 0.0, 0.0, 0.0);
        rig.put(B, 0.0, -5.0, 180.0);
        rig.put(C, 3.0, 0.0, 0.0);
        rig.run(1);
        rig.events.clear();
        rig
    }
}
