//! Loads what makes a spawner a wave: a start, a size and an end.

use super::defs::Wave;
use crate::{
    data::Fields,
    load::{
        Names,
        conditions::{Place, condition},
        delivery::{Bearer, Delivery},
        outcomes,
    },
};

/// `first` appear at the start, and more only if the spawner `repeats`.
pub(crate) fn wave(fields: &Fields, first: u16, repeats: bool, names: &Names) -> Wave {
    let (total, cleared) = (fields.get("total"), fields.get("cleared"));
    let wave = Wave {
        when: condition(fields.get("when"), Place::on_server(names)),
        total: total.at_least(first).integer(),
        cleared: outcomes::delivered(cleared, Delivery::to(Bearer::Nobody), names),
    };
    if !repeats && wave.total.is_some_and(|total| total > first) {
        total.error(format_args!("with no `interval` it makes only its first {first}"));
    }
    if !repeats && first == 0 && !cleared.is_present() {
        fields.get("first").warn("with `first = 0` and no `interval`, this spawner makes nothing");
    }
    if repeats && !total.is_present() && cleared.is_present() {
        cleared.error("a spawner with an `interval` and no `total` is never cleared");
    }
    wave
}
