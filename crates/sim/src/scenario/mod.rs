//! A game's own tests: characters are placed, given orders at set times, and checked.
//!
//! ```
//! use gavel_sim::{Modes, Source, scenario::Suite};
//!
//! let source = Source::embedded("arena").unwrap();
//! for scenario in Suite::load(&source, &Modes::default()).scenarios {
//!     if let Err(failure) = scenario.run() {
//!         panic!("{}: {failure}", scenario.name());
//!     }
//! }
//! ```

mod cast;
mod check;
mod coverage;
mod events;
mod expect;
mod failure;
mod floor;
mod load;
mod modes;
mod orders;
mod puppet;
mod refusals;
pub(crate) mod run;
mod story;
mod want;

use std::sync::Arc;

pub use coverage::Coverage;
pub use failure::{Failure, Moment};

use self::{cast::Role, check::Check, events::EventCheck, orders::Order};
pub(crate) use self::{
    events::{event_fields, event_kinds},
    load::MAX_SECONDS,
    orders::short_actions,
};
use crate::{Diagnostic, Game, Modes, Rules, Source};

/// The scenarios in a game's `scenarios` folder.
pub struct Suite {
    /// Empty if the game or any scenario has an error.
    pub scenarios: Vec<Scenario>,
    /// The faults of the game, and then those of its scenario files.
    pub diagnostics: Vec<Diagnostic>,
}

impl Suite {
    /// Loads a game at the default tick rate, and its scenarios. If `source` asks for a mode, those
    /// that name another are left out.
    pub fn load(source: &Source, modes: &Modes) -> Self {
        load::suite(source, modes)
    }
}

/// One test.
pub struct Scenario {
    name: String,
    path: String,
    file: String,
    line: usize,
    /// The game, on this scenario's level.
    game: Arc<Game>,
    seed: u64,
    cast: Vec<Role>,
    steps: Vec<Step>,
}

impl Scenario {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its file's path within the `scenarios` folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its file, as a message names it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Where it begins in its file.
    pub fn line(&self) -> usize {
        self.line
    }

    pub fn rules(&self) -> &Rules {
        &self.game.rules
    }

    /// Plays it in virtual time, up to its first failure.
    pub fn run(&self) -> Result<Coverage, Box<Failure>> {
        run::run(self)
    }
}

struct Step {
    line: usize,
    /// Counted from the start. It runs later if the steps before it have used that tick.
    tick: u32,
    deed: Deed,
}

enum Deed {
    /// Only lets time pass.
    Wait,
    Order(Order),
    Check(Check),
    Event(EventCheck),
}

/// An expectation that was not met.
struct Miss {
    expected: String,
    actual: String,
    /// The places in the cast of those whom it concerns.
    about: Vec<usize>,
}
