//! Loose objects, which are lifted, carried and thrown.

mod character;
pub(crate) mod defs;
pub(crate) mod load;
mod world;

pub(crate) use self::world::*;

use gavel_protocol::{Actor, Intent};
use serde::{Deserialize, Serialize};

use crate::{
    Character,
    character::Mechanics::{self, *},
};

/// It competes with the other requests of the whole tick.
pub(crate) const GRAB: Mechanics = Queued(Character::may_grab, |world, who, intent| {
    world.features_mut().carrying.requests.push((who, intent));
});
pub(crate) const DROP: Mechanics = Predicted(|me, _, cx| me.drop_carried(cx));

// What is in the arms comes before a throwable weapon.
pub(crate) const AIM_THROW: Mechanics = Predicted(|me, it, cx| match me.carried() {
    Some(_) => me.aim_carried(true, cx),
    None => me.aim_throwable(usize::from(it.subject), cx),
});
pub(crate) const LOWER_THROW: Mechanics = Predicted(|me, _, cx| match me.carried() {
    Some(_) => me.aim_carried(false, cx),
    None => me.lower_throwable(cx),
});
pub(crate) const THROW: Mechanics = Predicted(|me, _, cx| match me.carried() {
    Some(_) => me.throw_carried(cx),
    None => me.throw(cx),
});

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// This tick's intents to lift something.
    requests: Vec<(Actor, Intent)>,
}

pub use self::character::CarriedObject;
