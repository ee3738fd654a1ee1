//! A whole game: the public rules, and what only the server knows.

use std::sync::Arc;

use gavel_protocol::{ClassId, DefId, TickRate, wire};

use crate::{
    Diagnostic, LoadError, Modes, Program, Rules, Severity, Source,
    defs::{Interest, Mind, Prefab, Relevance, Spawner},
    mode::Restore,
    secrets::Secrets,
};

/// A loaded game, ready to be played in any number of worlds.
#[derive(Debug)]
pub struct Game {
    pub(crate) rules: Arc<Rules>,
    pub(crate) secrets: Secrets,
    pub(crate) restore_mode: Restore,
    /// What it was loaded with, and so what its next version is.
    pub(crate) modes: Modes,
    /// Its scripts, compiled.
    pub(crate) program: Option<Arc<dyn Program>>,
    fingerprint: u64,
}

/// The result of loading: every fault found, and the game unless one was an error.
#[derive(Debug)]
pub struct Loaded {
    pub game: Option<Arc<Game>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    /// For faults that kept a game from being loaded at all.
    pub fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self { game: None, diagnostics }
    }

    /// The game, ignoring warnings.
    pub fn into_game(self) -> Result<Arc<Game>, LoadError> {
        let errors = self.diagnostics.into_iter().filter(|fault| fault.severity == Severity::Error);
        self.game.ok_or_else(|| LoadError { errors: errors.collect() })
    }
}

impl Game {
    /// Reads and checks a game, turning its seconds into ticks at `tick_rate`.
    pub fn load(source: &Source, tick_rate: TickRate) -> Loaded {
        Self::load_with(source, tick_rate, &Modes::default())
    }

    /// Like [`Game::load`], for a game that may name a mode of the caller's.
    pub fn load_with(source: &Source, tick_rate: TickRate, modes: &Modes) -> Loaded {
        crate::load::load(source, tick_rate, modes)
    }

    pub(crate) fn new(rules: Rules, secrets: Secrets, restore_mode: Restore, modes: Modes) -> Self {
        let fingerprint =
            xxhash_rust::xxh3::xxh3_64(&wire::encode(&(&rules, &rules.level, &secrets)));
        Self { rules: Arc::new(rules), secrets, restore_mode, modes, program: None, fingerprint }
    }

    /// The part that clients are sent.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// Who is told of what.
    pub fn interest(&self) -> &Interest {
        &self.secrets.interest
    }

    /// One of its minds. Every game has the shipped ones.
    pub fn mind(&self, name: &str) -> Option<&Arc<Mind>> {
        self.secrets.minds.iter().find(|mind| mind.name == name)
    }

    /// The mind that a class names.
    pub fn mind_of(&self, class: ClassId) -> Option<&Arc<Mind>> {
        self.mind(self.secrets.class_minds.get(class.index())?.as_deref()?)
    }

    /// The mind of a character that no player owns. An object has none.
    pub(crate) fn mind_of_made(&self, class: ClassId, by: Option<&Spawner>) -> Option<&Arc<Mind>> {
        let named = by.and_then(|spawner| spawner.mind.as_deref());
        let mind = named.map_or_else(|| self.mind_of(class), |name| self.mind(name));
        mind.filter(|_| !self.rules.classes[class].object)
    }

    /// Whether a spawner of its level, a script or a program's own code can make characters that have a mind.
    pub fn has_enemies(&self) -> bool {
        let mut classes = self.rules.classes.iter();
        let has_minds = classes.any(|(class, _)| self.mind_of_made(class, None).is_some());
        has_minds && (self.modes.is_extended() || self.program.is_some())
            || self.secrets.places.spawners.iter().any(|spawner| {
                spawner.makes.iter().any(|prefab| match *prefab {
                    Prefab::Character(class) => self.mind_of_made(class, Some(spawner)).is_some(),
                    _ => false,
                })
            })
    }

    /// Whether there is anything that some client is not told of.
    pub fn hides_anything(&self) -> bool {
        let Rules { classes, pickups, projectiles, areas, entities, .. } = &*self.rules;
        let mut relevances = (classes.iter().map(|(_, def)| def.relevance))
            .chain(pickups.iter().map(|(_, def)| def.relevance))
            .chain(projectiles.iter().map(|(_, def)| def.relevance))
            .chain(areas.iter().map(|(_, def)| def.relevance))
            .chain(entities.iter().map(|(_, def)| def.relevance));
        self.interest().fog
            || self.interest().range.or(self.interest().team_range).is_some()
            || !self.interest().concealing_tags.is_empty()
            || self.rules.props.iter().any(|(_, def)| def.hide.is_some())
            || relevances.any(|it| matches!(it, Relevance::Team | Relevance::Owner))
    }

    /// A hash of all that the game means. Comments and layout do not change it.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}
