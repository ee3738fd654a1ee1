//! Turns the entries of one `expect` table into checks, by the shape of each.

use gavel_protocol::{DefId, EntityKind, PropStateId, Waypoint};

use crate::{
    Rules, Weapon, World,
    data::{Fields, Value},
    defs::{HolderKind, Table},
    scenario::{
        cast::Scope,
        check::{Check, Member, Probe},
        events,
        want::Want,
    },
    secrets::Secrets,
    world::Datum,
};

pub(super) struct Reader<'a> {
    pub step: &'a Fields<'a>,
    pub rules: &'a Rules,
    pub secrets: &'a Secrets,
    pub scope: Scope<'a>,
    pub who: Option<usize>,
    pub checks: Vec<Check>,
}

/// What a check can keep.
pub(super) trait Kept: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Kept for T {}

pub(super) trait Id: DefId + Kept {}

impl<I: DefId + Kept> Id for I {}

/// Measures a character by one definition.
type Measure<I, T> = fn(&Member, I) -> T;

impl Reader<'_> {
    fn add(&mut self, at: Value, label: String, want: Option<Want>, probe: Probe) {
        let (line, who) = (at.line(), self.who);
        self.checks.extend(want.map(|want| Check { line, who, label, probe, want }));
    }

    fn add_own(
        &mut self,
        at: Value,
        label: String,
        want: Option<Want>,
        probe: impl Fn(&Member) -> Datum + Kept,
    ) {
        self.step.need("who");
        if let Some(who) = self.who {
            self.add(at, label, want, Probe::Member(who, Box::new(probe)));
        }
    }

    /// A value of the step's character. `at` is a key of `expect`, or of the table `within` it.
    pub fn own(
        &mut self,
        at: Value,
        within: Option<Value>,
        want: Option<Want>,
        probe: impl Fn(&Member) -> Datum + Kept,
    ) {
        self.add_own(at, label(within, at.key()), want, probe);
    }

    /// The same for a value of the world.
    pub fn shared(
        &mut self,
        at: Value,
        within: Option<Value>,
        want: Option<Want>,
        probe: impl Fn(&World) -> Datum + Kept,
    ) {
        self.add(at, label(within, at.key()), want, Probe::World(Box::new(probe)));
    }

    pub fn flag(&mut self, at: Value, holds: fn(&Member) -> bool) {
        self.own(at, None, Want::flag(at), move |it| Datum::Flag(holds(it)));
    }

    pub fn number(&mut self, at: Value, measure: impl Fn(&Member) -> f32 + Kept) {
        self.own(at, None, Want::number(at), move |it| Datum::Number(measure(it)));
    }

    /// One of the definitions of `table`, or `false` for none.
    pub fn name<I: Id, D>(
        &mut self,
        at: Value,
        table: &Table<I, D>,
        find: fn(&Member) -> Option<I>,
    ) {
        let (want, names) = (Want::name(at, table.noun(), table.names()), table.map(|_, _| ()));
        self.own(at, None, want, move |it| named(&names, find(it)));
    }

    /// Of the weapon in hand.
    pub fn rounds(&mut self, at: Value, read: fn(&Weapon) -> Option<u16>) {
        self.own(at, None, Want::number(at), move |it| {
            count(it.character.held_weapon().and_then(read))
        });
    }

    pub fn axis(&mut self, at: Value, axis: usize, want: Option<Want>) {
        let label = ["x", "y", "z"][axis].to_owned();
        self.add_own(at, label, want, move |it| Datum::Number(it.character.position()[axis]));
    }

    /// `{ a = true, b = false }`.
    pub fn flags<I: Id, D>(&mut self, all: Value, of: &Table<I, D>, has: Measure<I, bool>) {
        for (entry, id) in entries(all, of) {
            self.own(entry, Some(all), Want::flag(entry), move |it| Datum::Flag(has(it, id)));
        }
    }

    /// The same, or `["a", "b"]` for all held.
    pub fn held<I: Id, D>(&mut self, all: Value, of: &Table<I, D>, has: Measure<I, bool>) {
        if !all.is_list() {
            return self.flags(all, of, has);
        }
        for (at, id) in filled(all).list().filter_map(|name| Some((name, name.id(of)?))) {
            let (label, want) = (label(Some(all), of.name(id)), Want::Exactly(Datum::Flag(true)));
            self.add_own(at, label, Some(want), move |it| Datum::Flag(has(it, id)));
        }
    }

    /// A number for each of some definitions.
    pub fn numbers<I: Id, D>(&mut self, all: Value, of: &Table<I, D>, read: Measure<I, Datum>) {
        for (entry, id) in entries(all, of) {
            self.own(entry, Some(all), Want::number(entry), move |it| read(it, id));
        }
    }

    /// The room's, or those of the step's character, its pawn and its team.
    pub fn variables(&mut self, all: Value) {
        for (entry, variable) in entries(all, &self.rules.variables) {
            let def = &self.rules.variables[variable];
            let want = events::value(entry, def.value_type, self.scope);
            let read = move |world: &World, who| {
                world.datum(world.facts(who).variable(variable), &|it| world.name_of(it))
            };
            match def.on {
                HolderKind::Room => self.shared(entry, Some(all), want, move |it| read(it, None)),
                _ => self.own(entry, Some(all), want, move |it| read(it.world, Some(it.actor))),
            }
        }
    }

    /// A state, or `false` for none, for each of some props.
    pub fn props(&mut self, all: Value, state: fn(&Waypoint) -> Option<PropStateId>) {
        for (entry, prop) in entries(all, &self.rules.props) {
            let want = Want::name(entry, "state", self.rules.props[prop].states.names());
            self.shared(entry, Some(all), want, move |world| {
                let rules = world.game().rules();
                let here = world.room_state().waypoint(prop, world.tick(), 0.0, rules);
                named(&rules.props[prop].states, state(&here))
            });
        }
    }

    pub fn entities<I: Id, D>(
        &mut self,
        all: Value,
        of: &Table<I, D>,
        kinds: &'static [EntityKind],
    ) {
        for (entry, id) in entries(all, of) {
            self.shared(entry, Some(all), Want::number(entry), move |world| {
                let mut found = crate::scenario::run::entities(world);
                found.retain(|it| kinds.contains(&it.kind) && usize::from(it.def) == id.index());
                // What is carried does not lie about.
                found.retain(|it| it.kind != EntityKind::Loose || it.parent.is_none());
                Datum::Number(found.len() as f32)
            });
        }
    }
}

/// An empty table or list would be an expectation that cannot fail.
pub(super) fn filled(value: Value) -> Value {
    if value.is_empty_list() || (value.is_table() && value.entries().next().is_none()) {
        value.error(format_args!("{:?} is empty, so it expects nothing", value.key()));
    }
    value
}

pub(super) fn entries<'v, I: DefId, D>(
    value: Value<'v>,
    table: &Table<I, D>,
) -> impl Iterator<Item = (Value<'v>, I)> {
    filled(value).entries().filter_map(|entry| Some((entry, entry.key_id(table)?)))
}

fn label(within: Option<Value>, name: &str) -> String {
    within.map_or(name.to_owned(), |it| format!("{}.{name}", it.key()))
}

fn named<I: DefId, D>(table: &Table<I, D>, id: Option<I>) -> Datum {
    id.map_or(Datum::Nothing, |id| Datum::name(table.name(id)))
}

pub(super) fn count(rounds: Option<u16>) -> Datum {
    rounds.map_or(Datum::Nothing, |rounds| Datum::Number(rounds.into()))
}
