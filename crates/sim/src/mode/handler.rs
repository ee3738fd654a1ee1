//! Actions that a studio writes in Rust.

use gavel_protocol::{Blocker, EntityId, PlayerId};

use crate::Match;

/// Carries out an action that has passed its gate, its cooldown and its cost. Register one with
/// [`Modes::with_handler`](crate::Modes::with_handler), and name it in an `[[action]]`.
///
/// A refusal costs the player nothing, so it must come before any change. A handler has no state
/// but the game's variables, and is as deterministic as a [`Mode`](crate::Mode).
pub type Handler = fn(&mut Match, &Request) -> Result<(), Blocker>;

/// What a player asked for. All but `player` is the client's word, and may be anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request<'a> {
    pub player: PlayerId,
    pub subject: u16,
    pub detail: u32,
    pub target: Option<EntityId>,
    /// Empty for an intent.
    pub body: &'a [u8],
}
