//! Expectations of how things stand: the keys of `expect`.

mod reader;

use gavel_protocol::{DefId, EntityKind, Preference, Waypoint};

use self::reader::{Reader, count, entries, filled};
use super::{cast::Scope, check::Check, modes, orders::STAGES, story, want::Want};
use crate::{
    Weapon,
    data::{Fields, Value},
    world::Datum,
};

/// How far from an expected position a character may be, along each axis.
const POSITION_TOLERANCE: f32 = 0.1;

type KeyReader = fn(&mut Reader, Value);

const KEYS: &[(&str, KeyReader)] = &[
    ("alive", |r, v| r.flag(v, |it| it.character.is_alive())),
    ("class", |r, v| r.name(v, &r.rules.classes, |it| Some(it.character.class()))),
    ("team", |r, v| r.name(v, &r.rules.teams, |it| it.character.team())),
    ("position", |r, v| {
        for (axis, value) in v.point().iter().flat_map(|at| at.to_array()).enumerate() {
            r.axis(v, axis, Some(Want::Near { value, within: POSITION_TOLERANCE }));
        }
    }),
    ("x", |r, v| r.axis(v, 0, Want::number(v))),
    ("y", |r, v| r.axis(v, 1, Want::number(v))),
    ("z", |r, v| r.axis(v, 2, Want::number(v))),
    ("height", |r, v| r.number(v, |it| it.character.height(it.rules))),
    ("hidden", |r, v| r.flag(v, |it| it.character.is_hidden())),
    ("occupies", |r, v| r.name(v, &r.rules.props, |it| it.character.occupies())),
    ("breath", |r, v| r.number(v, |it| it.character.breath())),
    ("heart_rate", |r, v| r.number(v, |it| it.character.heart_rate(it.rules))),
    ("states", |r, v| r.held(v, &r.rules.states, |it, id| it.character.states().contains(id))),
    ("tags", |r, v| r.held(v, &r.rules.tags, |it, id| it.character.tags().contains(id))),
    ("effects", |r, v| {
        r.held(v, &r.rules.effects, |it, id| it.character.effects().iter().any(|e| e.effect == id));
    }),
    ("stacks", |r, v| {
        r.numbers(v, &r.rules.effects, |it, id| {
            let active = it.character.effects().iter().find(|active| active.effect == id);
            Datum::Number(active.map_or(0, |active| active.stacks).into())
        });
    }),
    ("using", |r, v| {
        r.held(v, &r.rules.abilities, |it, id| {
            it.character.activations().iter().any(|a| a.ability() == id)
        });
    }),
    ("charges", |r, v| {
        r.numbers(v, &r.rules.abilities, |it, id| {
            Datum::Number(it.character.charges(id, it.rules).into())
        });
    }),
    ("cooldown", |r, v| {
        r.numbers(v, &r.rules.abilities, |it, id| {
            Datum::Number(it.rules.tick_rate.seconds(it.character.cooldown_left(id, it.rules)))
        });
    }),
    ("in_hand", |r, v| r.name(v, &r.rules.weapons, |it| Some(it.character.held_weapon()?.def()))),
    ("carries", |r, v| r.held(v, &r.rules.weapons, |it, id| it.character.weapon(id).is_some())),
    ("magazine", |r, v| r.rounds(v, Weapon::magazine)),
    ("reserve", |r, v| r.rounds(v, |it| Some(it.reserve()))),
    ("rounds", |r, v| {
        r.numbers(v, &r.rules.weapons, |it, id| count(it.character.weapon(id).map(Weapon::rounds)));
    }),
    ("items", |r, v| r.numbers(v, &r.rules.items, |it, id| count(Some(it.state.count(id))))),
    ("flags", |r, v| r.variables(v)),
    ("variables", |r, v| r.variables(v)),
    ("at", |r, v| r.props(v, Waypoint::at)),
    ("heading", |r, v| r.props(v, Waypoint::heading)),
    ("node", |r, v| r.own(v, None, story::name(v, &r.secrets.story), story::node)),
    ("trial", |r, v| r.own(v, None, story::name(v, &r.secrets.story), story::trial)),
    ("cutscene", |r, v| r.shared(v, None, story::name(v, &r.secrets.story), story::cutscene)),
    ("result", |r, v| r.shared(v, None, story::name(v, &r.secrets.story), story::result)),
    ("choices", |r, v| {
        for entry in filled(v).entries() {
            let want = Want::name(entry, "status", ["open", "locked", "hidden"]);
            r.own(entry, Some(v), want, story::choice(entry.key().into()));
        }
    }),
    ("points", |r, v| r.number(v, |it| it.score().points as f32)),
    ("kills", |r, v| r.number(v, |it| it.score().kills as f32)),
    ("deaths", |r, v| r.number(v, |it| it.score().deaths as f32)),
    ("assists", |r, v| r.number(v, |it| it.score().assists as f32)),
    ("pickups", |r, v| r.entities(v, &r.rules.pickups, &[EntityKind::Pickup])),
    ("weapons", |r, v| r.entities(v, &r.rules.weapons, &[EntityKind::Weapon])),
    ("projectiles", |r, v| r.entities(v, &r.rules.projectiles, &[EntityKind::Projectile])),
    ("areas", |r, v| r.entities(v, &r.rules.areas, &[EntityKind::Area])),
    ("entities", |r, v| r.entities(v, &r.rules.entities, &[EntityKind::Plain])),
    ("characters", |r, v| {
        r.entities(v, &r.rules.classes, &[EntityKind::Character, EntityKind::Object]);
    }),
    ("team_points", |r, v| {
        for (entry, team) in entries(v, &r.rules.teams) {
            r.shared(entry, Some(v), Want::number(entry), move |world| {
                let points = world.status().team_points.get(team.index());
                points.map_or(Datum::Nothing, |&it| Datum::Number(it as f32))
            });
        }
    }),
    ("stage", |r, v| {
        let want = Want::name(v, "stage", STAGES.iter().map(|stage| stage.0));
        r.shared(v, None, want, |world| Datum::variant(world.status().stage));
    }),
    ("phase", |r, v| {
        r.shared(v, None, Want::name(v, "phase", r.rules.phases.names()), |world| {
            Datum::name(world.game().rules().phases.name(world.status().phase))
        });
    }),
    ("round", |r, v| r.shared(v, None, Want::number(v), |it| count(Some(it.round().number)))),
    ("round_stage", |r, v| {
        r.shared(v, None, modes::round_stage(v), |it| Datum::name(it.round().stage.key()))
    }),
    ("swapped", |r, v| r.shared(v, None, Want::flag(v), |it| Datum::Flag(it.round().swapped))),
    ("overtime", |r, v| r.shared(v, None, Want::flag(v), |it| Datum::Flag(it.round().overtime))),
    ("time_left", |r, v| r.shared(v, None, Want::number(v), modes::time_left)),
    ("winner", |r, v| {
        r.shared(v, None, modes::side(v, r.scope), |it| modes::name_of(it.status().winner, it))
    }),
    ("round_winner", |r, v| {
        r.shared(v, None, modes::side(v, r.scope), |it| modes::name_of(it.round().winner, it))
    }),
    ("zones", |r, v| {
        r.held(v, &r.secrets.named_places, |it, id| {
            it.world.occupants(id).any(|who| who == it.actor)
        });
    }),
    ("widgets", |r, v| {
        for entry in filled(v).entries() {
            r.own(entry, Some(v), Want::flag(entry), modes::is_shown(entry.key().into()));
        }
    }),
    ("free_slots", |r, v| r.number(v, |it| it.state.free_slots(it.rules).into())),
    ("wears", |r, v| r.flags(v, &r.rules.items, |it, id| it.state.wears(id))),
    ("dropped", |r, v| r.entities(v, &r.rules.items, &[EntityKind::Stack])),
    ("loose", |r, v| r.entities(v, &r.rules.loose, &[EntityKind::Loose])),
    ("load", |r, v| r.name(v, &r.rules.loose, |it| Some(it.character.carried()?.object))),
    ("journal", |r, v| r.flags(v, &r.secrets.journal, |it, id| it.state.has_entry(id))),
    ("regions", |r, v| {
        r.flags(v, &r.secrets.regions, |it, id| it.state.map().all().iter().any(|it| it.id == id));
    }),
    ("unread", |r, v| r.number(v, |it| it.state.journal().unseen().len() as f32)),
    ("unseen_regions", |r, v| r.number(v, |it| it.state.map().unseen().len() as f32)),
    ("settings", |r, v| {
        for entry in filled(v).entries() {
            let known = Preference::ALL.iter().map(|it| it.key());
            let Some(at) = entry.position("setting", entry.key(), known) else { continue };
            let setting = Preference::ALL[at];
            r.own(entry, Some(v), Want::flag(entry), move |it| {
                Datum::Flag(it.state.prefers(setting))
            });
        }
    }),
    ("away", |r, v| r.flag(v, |it| it.info().is_some_and(|info| info.away))),
    ("camera_distance", |r, v| {
        r.number(v, |it| it.character.photo_offset().unwrap_or_default().length());
    }),
];

pub(super) fn read<'a>(step: &'a Fields<'a>, scope: Scope<'a>) -> Vec<Check> {
    let (rules, who) = (scope.rules, scope.role(step.get("who")));
    let mut reader = Reader { step, rules, secrets: scope.secrets, scope, who, checks: Vec::new() };
    for entry in filled(step.get("expect")).entries() {
        let known = KEYS.iter().map(|(key, _)| *key).chain(rules.attributes.names());
        // A game's attributes come first, so that a new key here never changes a scenario.
        if let Some(id) = rules.attributes.id(entry.key()) {
            reader.number(entry, move |it| it.character.attribute(id, it.rules));
        } else if let Some(at) = entry.position("attribute or key", entry.key(), known) {
            KEYS[at].1(&mut reader, entry);
        }
    }
    reader.checks
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    /// They are read as entries, which need no declaration.
    #[test]
    fn the_keys_of_expect_are_the_declared_ones() {
        let read = super::KEYS.iter().map(|(key, _)| *key).chain(["<attribute>"]);
        let declared = crate::schema::keys::table("expect").keys.iter().map(|key| key.name);
        assert_eq!(BTreeSet::from_iter(read), BTreeSet::from_iter(declared));
    }
}
