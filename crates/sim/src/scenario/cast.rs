//! The named characters of a scenario.

use gavel_protocol::{Angle, ClassId, TeamId};
use glam::Vec3;

use crate::{
    Rules,
    data::{Fields, Value},
    movement::Body,
    secrets::Secrets,
};

pub(super) const MAX_CAST: usize = 64;

pub(super) struct Role {
    pub name: String,
    pub line: usize,
    pub class: ClassId,
    pub team: Option<TeamId>,
    pub feet: Vec3,
    pub yaw: Angle,
    pub is_player: bool,
}

/// What the names in a scenario refer to.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub rules: &'a Rules,
    pub secrets: &'a Secrets,
    pub cast: &'a [Role],
}

impl Role {
    pub fn read(fields: &Fields, game: &crate::Game) -> Self {
        let (entry, rules) = (fields.value(), &game.rules);
        entry.check_name(entry.key());
        let class = fields.get("class").id(&rules.classes);
        let is_playable = class.is_none_or(|class| rules.classes[class].playable);
        let player = fields.get("player");
        if player.flag() == Some(true) && !is_playable {
            player.error("players cannot be of that class");
        }
        let at = fields.get("at");
        let feet = position(at, &game.secrets).unwrap_or_default();
        class.inspect(|&class| check_fit(at, class, feet, rules));
        let team = fields.get("team");
        if team.is_present() && rules.teams.is_empty() {
            team.error("the game's mode has no teams");
        }
        let is_player = player.flag().unwrap_or(is_playable);
        let side = if rules.teams.is_empty() { None } else { team.id(&rules.teams) };
        if is_player && side.is_some_and(|it| !rules.is_for_players(it)) {
            team.error("players cannot be on that team");
        }
        Self {
            name: entry.key().to_owned(),
            line: entry.line(),
            class: class.unwrap_or_default(),
            team: side,
            feet,
            yaw: Angle::from_radians(fields.radians("facing")),
            is_player,
        }
    }
}

/// A point, or the name of one of the level's points and zones.
pub(super) fn position(value: Value, secrets: &Secrets) -> Option<Vec3> {
    let places = &secrets.named_places;
    if value.is_list() { value.point() } else { value.id(places).map(|id| places[id].at) }
}

pub(super) fn facing(degrees: Value) -> Option<Angle> {
    degrees.radians().map(Angle::from_radians)
}

/// The world would ignore an order to put a body where it does not fit.
pub(super) fn check_fit(at: Value, class: ClassId, feet: Vec3, rules: &Rules) {
    let def = &rules.classes[class];
    if Body::place(rules.level(), &def.move_params, def.height(false), feet).is_none() {
        let class = rules.classes.name(class);
        at.error(format_args!("a {class} does not fit here: it is in a solid, or out of bounds"));
    }
}

impl<'a> Scope<'a> {
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.cast.iter().map(|role| role.name.as_str())
    }

    /// The place in the cast of the character that `value` names.
    pub fn role(self, value: Value) -> Option<usize> {
        value.position("character", value.text()?, self.names())
    }
}
