//! A world as bytes, and its hash.

use std::sync::Arc;

use gavel_protocol::wire;
use xxhash_rust::xxh3::xxh3_64;

use super::{Scratch, World};
use crate::{DecodeError, Game, SIM_VERSION};

const WHAT: &str = "saved world";

impl World {
    /// Equal for equal worlds, on every platform.
    pub fn hash(&self) -> u64 {
        xxh3_64(&self.state_bytes())
    }

    fn state_bytes(&self) -> Vec<u8> {
        wire::encode(&(&self.state, self.mode.as_ref().map(|mode| mode.save())))
    }

    /// The simulation's version (4 bytes), the game's fingerprint (8), the state's hash (8), and
    /// the state; all little-endian.
    pub fn save(&self) -> Vec<u8> {
        let state = self.state_bytes();
        let (game, hash) = (self.game.fingerprint(), xxh3_64(&state));
        [&SIM_VERSION.to_le_bytes()[..], &game.to_le_bytes(), &hash.to_le_bytes(), &state].concat()
    }

    /// The world that [`World::save`] wrote. It goes on exactly as that one would have.
    pub fn load(game: Arc<Game>, bytes: &[u8]) -> Result<Self, DecodeError> {
        let cut_short = || DecodeError::new(WHAT, "it is cut short");
        let (version, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
        let version = u32::from_le_bytes(*version);
        if version != SIM_VERSION {
            let cause = format!("it is of simulation version {version}, and this is {SIM_VERSION}");
            return Err(DecodeError::new(WHAT, cause));
        }
        let (fingerprint, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if u64::from_le_bytes(*fingerprint) != game.fingerprint() {
            return Err(DecodeError::new(WHAT, "it is of another game, or another tick rate"));
        }
        let (hash, state) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if u64::from_le_bytes(*hash) != xxh3_64(state) {
            return Err(DecodeError::new(WHAT, "it is damaged"));
        }
        let unreadable = |error| DecodeError::new(WHAT, error);
        let (state, mode): (_, Option<Vec<u8>>) = wire::decode(state).map_err(unreadable)?;
        let mode = mode.map(|saved| (game.restore_mode)(&saved)).transpose().map_err(unreadable)?;
        Ok(Self { game, state, mode, vm: None, scratch: Scratch::default() })
    }
}
