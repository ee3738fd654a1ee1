//! `GAVEL_*` variables that were meant as settings, and are none.

use clap::CommandFactory;

use super::Settings;

/// With two, `GAVEL_PORT` would pass for `GAVEL_CERT`.
const MAX_TYPOS: usize = 1;

/// Only a warning, and only for a near miss: other software sets such variables too, as
/// Kubernetes does for a service named gavel.
pub(crate) fn warn_of_misspelt_variables() {
    let command = Settings::command();
    let known: Vec<_> = command.get_arguments().filter_map(|it| it.get_env()?.to_str()).collect();
    for (name, _) in std::env::vars_os() {
        let Some(name) = name.to_str().filter(|name| name.starts_with("GAVEL_")) else { continue };
        let nearest = known.iter().map(|known| (strsim::osa_distance(known, name), known)).min();
        if let Some((1..=MAX_TYPOS, near)) = nearest {
            tracing::warn!("the variable {name:?} is ignored (did you mean {near}?)");
        }
    }
}
