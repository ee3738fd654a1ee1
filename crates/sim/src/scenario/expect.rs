//! Expectations of how things stand: the keys of `expect`.

mod things;

use gavel_protocol::{Actor, DefId, EntityKind, PropStateId, Score, Waypoint, WeaponId};

use super::{
    cast::Scope,
    check::{CharacterProbe, Check, Probe},
    orders::STAGES,
    story,
    want::Want,
};
use crate::{
    Character, Rules, Weapon, World,
    data::{Fields, Value},
    defs::{HolderKind, Table},
    secrets::Secrets,
    world::Datum,
};

/// How far from an expected position a character may be, along each axis.
const POSITION_TOLERANCE: f32 = 0.1;

/// Turns the entries of one `expect` table into checks.
struct Reader<'a> {
    step: &'a Fields<'a>,
    rules: &'a Rules,
    secrets: &'a Secrets,
    scope: Scope<'a>,
    who: Option<usize>,
    checks: Vec<Check>,
}

type KeyReader = fn(&mut Reader, Value);

const KEYS: &[(&str, KeyReader)] = &[
    ("alive", |r, v| r.own(v, Want::flag(v), |it, _, _| Datum::Flag(it.is_alive()))),
    ("class", |r, v| {
        let want = Want::name(v, "class", r.rules.classes.names());
        r.own(v, want, |it, _, rules| Datum::name(rules.classes.name(it.class())));
    }),
    ("team", |r, v| {
        let want = Want::name(v, "team", r.rules.teams.names());
        r.own(v, want, |it, _, rules| named(&rules.teams, it.team()));
    }),
    ("position", |r, v| {
        for (axis, value) in v.point().iter().flat_map(|at| at.to_array()).enumerate() {
            r.axis(v, axis, Some(Want::Near { value, within: POSITION_TOLERANCE }));
        }
    }),
    ("x", |r, v| r.axis(v, 0, Want::number(v))),
    ("y", |r, v| r.axis(v, 1, Want::number(v))),
    ("z", |r, v| r.axis(v, 2, Want::number(v))),
    ("height", |r, v| r.own(v, Want::number(v), |it, _, rules| Datum::Number(it.height(rules)))),
    ("hidden", |r, v| r.own(v, Want::flag(v), |it, _, _| Datum::Flag(it.is_hidden()))),
    ("occupies", |r, v| {
        let want = Want::name(v, "prop", r.rules.props.names());
        r.own(v, want, |it, _, rules| named(&rules.props, it.occupies()));
    }),
    ("breath", |r, v| r.own(v, Want::number(v), |it, _, _| Datum::Number(it.breath()))),
    ("heart_rate", |r, v| {
        r.own(v, Want::number(v), |it, _, rules| Datum::Number(it.heart_rate(rules)));
    }),
    ("states", |r, v| r.held(v, &r.rules.states, |it, id| it.states().contains(id))),
    ("tags", |r, v| r.held(v, &r.rules.tags, |it, id| it.tags().contains(id))),
    ("effects", |r, v| {
        r.held(v, &r.rules.effects, |it, id| it.effects().iter().any(|active| active.effect == id));
    }),
    ("stacks", |r, v| {
        r.each(v, &r.rules.effects, |it, id, _| {
            let active = it.effects().iter().find(|active| active.effect == id);
            Datum::Number(active.map_or(0, |active| active.stacks).into())
        });
    }),
    ("using", |r, v| {
        r.held(v, &r.rules.abilities, |it, id| it.activations().iter().any(|a| a.ability() == id));
    }),
    ("charges", |r, v| {
        r.each(v, &r.rules.abilities, |it, id, rules| Datum::Number(it.charges(id, rules).into()));
    }),
    ("cooldown", |r, v| {
        r.each(v, &r.rules.abilities, |it, id, rules| {
            Datum::Number(rules.tick_rate.seconds(it.cooldown_left(id, rules)))
        });
    }),
    ("in_hand", |r, v| {
        let want = Want::name(v, "weapon", r.rules.weapons.names());
        r.own(v, want, |it, _, rules| named(&rules.weapons, it.held_weapon().map(Weapon::def)));
    }),
    ("carries", |r, v| r.held(v, &r.rules.weapons, |it, id| it.weapon(id).is_some())),
    ("magazine", |r, v| r.own(v, Want::number(v), |it, _, _| magazine(it.held_weapon()))),
    ("reserve", |r, v| r.own(v, Want::number(v), |it, _, _| reserve(it.held_weapon()))),
    ("rounds", |r, v| {
        r.each(v, &r.rules.weapons, |it, id: WeaponId, _| count(it.weapon(id).map(Weapon::rounds)));
    }),
    ("items", |r, v| {
        for (entry, item) in entries(v, &r.rules.items) {
            r.recorded(entry, label(v, entry.key()), Want::number(entry), move |world, who| {
                count(world.facts(Some(who)).who.map(|(_, own)| own.count(item)))
            });
        }
    }),
    ("flags", |r, v| r.variables(v)),
    ("variables", |r, v| r.variables(v)),
    ("at", |r, v| r.props(v, Waypoint::at)),
    ("heading", |r, v| r.props(v, Waypoint::heading)),
    ("node", |r, v| r.recorded(v, v.key().into(), story::name(v, &r.secrets.story), story::node)),
    ("trial", |r, v| r.recorded(v, v.key().into(), story::name(v, &r.secrets.story), story::trial)),
    ("cutscene", |r, v| {
        r.shared(v, v.key().into(), story::name(v, &r.secrets.story), story::cutscene)
    }),
    ("result", |r, v| r.shared(v, v.key().into(), story::name(v, &r.secrets.story), story::result)),
    ("choices", |r, v| {
        for entry in filled(v).entries() {
            let want = Want::name(entry, "status", ["open", "locked", "hidden"].into_iter());
            r.recorded(entry, label(v, entry.key()), want, story::choice(entry.key().into()));
        }
    }),
    ("points", |r, v| r.score(v, |score| score.points as f32)),
    ("kills", |r, v| r.score(v, |score| score.kills as f32)),
    ("deaths", |r, v| r.score(v, |score| score.deaths as f32)),
    ("assists", |r, v| r.score(v, |score| score.assists as f32)),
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
            r.shared(entry, label(v, entry.key()), Want::number(entry), move |world| {
                let points = world.status().team_points.get(team.index());
                points.map_or(Datum::Nothing, |&it| Datum::Number(it as f32))
            });
        }
    }),
    ("stage", |r, v| {
        let want = Want::name(v, "stage", STAGES.iter().map(|stage| stage.0));
        r.shared(v, v.key().to_owned(), want, |world| Datum::variant(world.status().stage));
    }),
    ("phase", |r, v| {
        let want = Want::name(v, "phase", r.rules.phases.names());
        r.shared(v, v.key().to_owned(), want, |world| {
            Datum::name(world.game().rules().phases.name(world.status().phase))
        });
    }),
];

pub(super) fn read<'a>(step: &'a Fields<'a>, scope: Scope<'a>) -> Vec<Check> {
    let (rules, who) = (scope.rules, scope.role(step.get("who")));
    let mut reader = Reader { step, rules, secrets: scope.secrets, scope, who, checks: Vec::new() };
    for entry in filled(step.get("expect")).entries() {
        let key = entry.key();
        // A game's attributes come first, so that a new key here never changes a scenario.
        if let Some(id) = rules.attributes.id(key) {
            let value =
                move |it: &Character, _, rules: &Rules| Datum::Number(it.attribute(id, rules));
            reader.own(entry, Want::number(entry), value);
        } else if let Some((_, read)) =
            KEYS.iter().chain(things::KEYS).find(|(known, _)| *known == key)
        {
            read(&mut reader, entry);
        } else {
            let known = KEYS
                .iter()
                .chain(things::KEYS)
                .map(|(key, _)| *key)
                .chain(rules.attributes.names());
            entry.unknown("attribute or key", key, known);
        }
    }
    reader.checks
}

impl Reader<'_> {
    fn add(&mut self, at: Value, label: String, want: Option<Want>, probe: Probe) {
        if !matches!(probe, Probe::World(_)) {
            self.step.need("who");
        }
        let (line, who) = (at.line(), self.who);
        self.checks.extend(want.map(|want| Check { line, who, label, probe, want }));
    }

    /// A value of the step's character.
    fn own(
        &mut self,
        entry: Value,
        want: Option<Want>,
        probe: impl Fn(&Character, Score, &Rules) -> Datum + Send + Sync + 'static,
    ) {
        self.add(entry, entry.key().to_owned(), want, Probe::Character(Box::new(probe)));
    }

    /// A value that the world keeps about the step's character.
    fn recorded(
        &mut self,
        at: Value,
        label: String,
        want: Option<Want>,
        probe: impl Fn(&World, Actor) -> Datum + Send + Sync + 'static,
    ) {
        self.add(at, label, want, Probe::Record(Box::new(probe)));
    }

    /// A value of the world.
    fn shared(
        &mut self,
        at: Value,
        label: String,
        want: Option<Want>,
        probe: impl Fn(&World) -> Datum + Send + Sync + 'static,
    ) {
        self.add(at, label, want, Probe::World(Box::new(probe)));
    }

    /// The room's, or those of the step's character, its pawn and its team.
    fn variables(&mut self, table: Value) {
        for (entry, variable) in entries(table, &self.rules.variables) {
            let def = &self.rules.variables[variable];
            let want = super::events::value(entry, def.value_type, self.scope);
            let read = move |world: &World, who| {
                world.datum(world.facts(who).variable(variable), &|it| world.name_of(it))
            };
            match def.on {
                HolderKind::Room => {
                    self.shared(entry, label(table, entry.key()), want, move |world| {
                        read(world, None)
                    })
                }
                _ => self.recorded(entry, label(table, entry.key()), want, move |world, who| {
                    read(world, Some(who))
                }),
            }
        }
    }

    fn axis(&mut self, at: Value, axis: usize, want: Option<Want>) {
        let probe: CharacterProbe = Box::new(move |it, _, _| Datum::Number(it.position()[axis]));
        self.add(at, ["x", "y", "z"][axis].to_owned(), want, Probe::Character(probe));
    }

    fn score(&mut self, entry: Value, part: fn(Score) -> f32) {
        self.own(entry, Want::number(entry), move |_, score, _| Datum::Number(part(score)));
    }

    /// `["a", "b"]` for all held, or `{ a = true, b = false }`.
    fn held<I: Id, D>(
        &mut self,
        value: Value,
        table: &Table<I, D>,
        has: fn(&Character, I) -> bool,
    ) {
        let wanted: Vec<(Value, I, Option<Want>)> = if value.is_list() {
            let held = || Some(Want::Exactly(Datum::Flag(true)));
            filled(value).list().filter_map(|name| Some((name, name.id(table)?, held()))).collect()
        } else {
            entries(value, table).map(|(entry, id)| (entry, id, Want::flag(entry))).collect()
        };
        for (at, id, want) in wanted {
            let probe: CharacterProbe = Box::new(move |it, _, _| Datum::Flag(has(it, id)));
            self.add(at, label(value, table.name(id)), want, Probe::Character(probe));
        }
    }

    /// A number for each of some definitions.
    fn each<I: Id, D>(
        &mut self,
        value: Value,
        table: &Table<I, D>,
        measure: fn(&Character, I, &Rules) -> Datum,
    ) {
        for (entry, id) in entries(value, table) {
            let probe: CharacterProbe = Box::new(move |it, _, rules| measure(it, id, rules));
            self.add(
                entry,
                label(value, entry.key()),
                Want::number(entry),
                Probe::Character(probe),
            );
        }
    }

    /// A state, or `false` for none, for each of some props.
    fn props(&mut self, value: Value, state: fn(&Waypoint) -> Option<PropStateId>) {
        for (entry, prop) in entries(value, &self.rules.props) {
            let want = Want::name(entry, "state", self.rules.props[prop].states.names());
            self.shared(entry, label(value, entry.key()), want, move |world| {
                let rules = world.game().rules();
                let here = world.room_state().waypoint(prop, world.tick(), 0.0, rules);
                named(&rules.props[prop].states, state(&here))
            });
        }
    }

    fn entities<I: Id, D>(
        &mut self,
        value: Value,
        table: &Table<I, D>,
        kinds: &'static [EntityKind],
    ) {
        for (entry, id) in entries(value, table) {
            self.shared(entry, label(value, entry.key()), Want::number(entry), move |world| {
                let mut all = Vec::new();
                world.entities(&mut all);
                all.retain(|it| kinds.contains(&it.kind) && usize::from(it.def) == id.index());
                // What is carried does not lie about.
                all.retain(|it| it.kind != EntityKind::Loose || it.parent.is_none());
                Datum::Number(all.len() as f32)
            });
        }
    }
}

/// An id that a probe can keep.
trait Id: DefId + Send + Sync + 'static {}

impl<I: DefId + Send + Sync + 'static> Id for I {}

/// An empty table or list would be an expectation that cannot fail.
fn filled(value: Value) -> Value {
    let is_empty = (value.is_table() && value.entries().next().is_none())
        || (value.is_list() && value.list().next().is_none());
    if is_empty {
        value.error(format_args!("{:?} is empty, so it expects nothing", value.key()));
    }
    value
}

fn entries<'v, I: DefId, D>(
    value: Value<'v>,
    table: &Table<I, D>,
) -> impl Iterator<Item = (Value<'v>, I)> {
    filled(value).entries().filter_map(|entry| Some((entry, entry.key_id(table)?)))
}

fn label(value: Value, name: &str) -> String {
    format!("{}.{name}", value.key())
}

fn named<I: DefId, D>(table: &Table<I, D>, id: Option<I>) -> Datum {
    id.map_or(Datum::Nothing, |id| Datum::name(table.name(id)))
}

fn count(rounds: Option<u16>) -> Datum {
    rounds.map_or(Datum::Nothing, |rounds| Datum::Number(rounds.into()))
}

fn magazine(weapon: Option<&Weapon>) -> Datum {
    count(weapon.and_then(Weapon::magazine))
}

fn reserve(weapon: Option<&Weapon>) -> Datum {
    count(weapon.map(Weapon::reserve))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{KEYS, things};

    /// They are read as entries, which need no declaration.
    #[test]
    fn the_keys_of_expect_are_the_declared_ones() {
        let read = KEYS.iter().chain(things::KEYS).map(|(key, _)| *key).chain(["<attribute>"]);
        let declared = crate::schema::keys::table("expect").keys.iter().map(|key| key.name);
        assert_eq!(BTreeSet::from_iter(read), BTreeSet::from_iter(declared));
    }
}
