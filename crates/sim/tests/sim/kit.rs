//! The test game with changes, and ways to look at a world that several topics share.

use gavel_protocol::{
    Angle, EntityKind, EntityView, Event, Intent, MatchStage, PlayerId, TeamId, to_metres, to_units,
};
use gavel_sim::{Directive, Source, defs::HEALTH};
use glam::Vec3;

use crate::rig::{A, B, C, GAME, LEVEL, Rig, edited, source};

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
        let mut rig = Rig::new(&self.source(), 1, &[A, B, C]);
        rig.put(A, 0.0, 0.0, 0.0);
        rig.put(B, 0.0, -5.0, 180.0);
        rig.put(C, 3.0, 0.0, 0.0);
        rig.run(1);
        rig.events.clear();
        rig
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}

impl Rig {
    #[track_caller]
    pub fn must(&mut self, player: PlayerId, intent: impl Into<Order>) {
        let intent = match intent.into() {
            Order::Ability(name) => self.cast(name),
            Order::Intent(intent) => intent,
        };
        self.ask(player, intent).unwrap();
    }

    /// Applies effects in order, and steps once.
    pub fn affect(&mut self, player: PlayerId, effects: &[&str]) {
        effects.iter().for_each(|effect| self.apply(player, effect));
        self.run(1);
    }

    pub fn health(&self, player: PlayerId) -> f32 {
        self.get(player, HEALTH)
    }

    pub fn value(&self, player: PlayerId, attribute: &str) -> f32 {
        self.get(player, self.rules.attributes().id(attribute).unwrap())
    }

    pub fn effects(&self, player: PlayerId) -> Vec<&str> {
        self.of(player).effects().iter().map(|it| self.rules.effects().name(it.effect)).collect()
    }

    pub fn carried(&self, player: PlayerId) -> Vec<&str> {
        self.of(player).weapons().iter().map(|it| self.rules.weapons().name(it.def())).collect()
    }

    pub fn held(&self, player: PlayerId) -> Option<&str> {
        self.of(player).held_weapon().map(|it| self.rules.weapons().name(it.def()))
    }

    pub fn all(&self, kind: EntityKind) -> Vec<EntityView> {
        let mut entities = Vec::new();
        self.world.entities(&mut entities);
        entities.retain(|entity| entity.kind == kind);
        entities
    }

    pub fn places(&self, kind: EntityKind) -> Vec<Vec3> {
        self.all(kind).iter().map(|entity| to_metres(entity.position)).collect()
    }

    pub fn look(&mut self, player: PlayerId, pitch_degrees: f32) {
        self.controls.get_mut(&player).unwrap().pitch =
            Angle::from_radians(pitch_degrees.to_radians());
    }

    pub fn lay_weapon(&mut self, name: &str, x: f32, z: f32) {
        let (weapon, at) = (self.rules.weapons().id(name).unwrap(), to_units(Vec3::new(x, 0.0, z)));
        self.next.directives.push(Directive::PlaceWeapon { weapon, at });
    }

    pub fn lay_pickup(&mut self, name: &str, x: f32, z: f32) {
        let (pickup, at) = (self.rules.pickups().id(name).unwrap(), to_units(Vec3::new(x, 0.0, z)));
        self.next.directives.push(Directive::PlacePickup { pickup, at });
    }

    pub fn place(&mut self, class: &str, x: f32, z: f32) {
        let (class, feet) =
            (self.rules.classes().id(class).unwrap(), to_units(Vec3::new(x, 0.0, z)));
        let yaw = Angle::default();
        self.next.directives.push(Directive::PlaceCharacter { class, team: None, feet, yaw });
    }

    pub fn join(&mut self, player: PlayerId) {
        self.next.joins.push(gavel_sim::Join::new(player, "tester"));
        self.controls.insert(player, Default::default());
    }

    /// The player leaves on the next step, in which its last command still comes.
    pub fn leave(&mut self, player: PlayerId) {
        self.next.leaves.push(player);
    }

    pub fn stage(&self) -> MatchStage {
        self.world.status().stage
    }

    pub fn team(&self, player: PlayerId) -> Option<TeamId> {
        self.world.info(player).unwrap().team
    }

    /// Each death's victim and killer.
    pub fn deaths(&self) -> Vec<(Option<PlayerId>, Option<PlayerId>)> {
        let death = |event: &Event| match event {
            Event::Died { victim, killer, .. } => {
                Some((victim.player, killer.and_then(|it| it.player)))
            }
            _ => None,
        };
        self.events.iter().filter_map(death).collect()
    }

    /// The weapons that are out of their pools.
    pub fn weapons_out(&self) -> u64 {
        self.world.tally().weapons_issued - self.world.tally().weapons_returned
    }
}

/// An ability by name, a verb, or a whole intent.
pub enum Order {
    Ability(&'static str),
    Intent(Intent),
}

impl From<&'static str> for Order {
    fn from(name: &'static str) -> Self {
        Self::Ability(name)
    }
}

impl From<Intent> for Order {
    fn from(intent: Intent) -> Self {
        Self::Intent(intent)
    }
}

impl From<gavel_sim::defs::Verb> for Order {
    fn from(verb: gavel_sim::defs::Verb) -> Self {
        Self::Intent(verb.intent())
    }
}
