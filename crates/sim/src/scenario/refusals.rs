//! Expected refusals.

use std::fmt;

use gavel_protocol::{Blocker, BlockerKind, Refusal, Term};

use super::want::Want;
use crate::{Rules, data::Value, world::Datum};

/// Blockers that a refusal must have. It may have others too.
pub(super) struct Refused(Vec<Wanted>);

struct Wanted {
    kind: BlockerKind,
    name: Option<String>,
    /// The two sides of one term.
    have: Option<Want>,
    want: Option<Want>,
}

impl Refused {
    /// A kind, a table with `kind`, `name`, `have` and `want`, or a list of these.
    pub fn read(value: Value, rules: &Rules) -> Option<Self> {
        if value.is_empty_list() {
            value.error("`refused` must name a blocker");
        }
        let wanted = |value| Wanted::read(value, rules);
        value.is_present().then(|| Self(value.one_or_many().filter_map(wanted).collect()))
    }

    pub fn has_kind(&self, kind: BlockerKind) -> bool {
        self.0.iter().any(|wanted| wanted.kind == kind)
    }

    pub fn is_met_by(&self, refusal: &Refusal) -> bool {
        self.0.iter().all(|wanted| refusal.blockers.iter().any(|it| wanted.is_met_by(it)))
    }
}

impl Wanted {
    fn read(value: Value, rules: &Rules) -> Option<Self> {
        if !value.is_table() {
            return Some(Self { kind: read_kind(value)?, name: None, have: None, want: None });
        }
        let fields = value.fields();
        let kind = read_kind(fields.get("kind"));
        Some(Self {
            name: read_name(fields.get("name"), kind, rules),
            have: Want::number(fields.get("have")),
            want: Want::number(fields.get("want")),
            kind: kind?,
        })
    }

    fn is_met_by(&self, blocker: &Blocker) -> bool {
        let is_met = |want: &Option<Want>, number| {
            want.as_ref().is_none_or(|want| want.is_met_by(&Datum::Number(number)))
        };
        let fits = |term: &Term| is_met(&self.have, term.have) && is_met(&self.want, term.want);
        blocker.kind == self.kind
            && self.name.as_ref().is_none_or(|name| *name == blocker.name)
            && ((self.have.is_none() && self.want.is_none()) || blocker.terms.iter().any(fits))
    }
}

pub(super) fn read_kind(value: Value) -> Option<BlockerKind> {
    let kinds: Vec<_> = BlockerKind::ALL.iter().map(|&kind| (kind.key(), kind)).collect();
    value.choice(&kinds)
}

/// A blocker's name, checked if those of its kind are always names that the game defines.
pub(super) fn read_name(value: Value, kind: Option<BlockerKind>, rules: &Rules) -> Option<String> {
    let name = value.text()?;
    if let Some((noun, known)) = kind.and_then(|kind| possible_names(kind, rules)) {
        // Where any of several would do, one blocker names them all.
        for part in name.split(" or ") {
            value.position(noun, part, known.iter().copied());
        }
    }
    Some(name.to_owned())
}

fn possible_names(kind: BlockerKind, rules: &Rules) -> Option<(&'static str, Vec<&str>)> {
    Some(match kind {
        BlockerKind::State | BlockerKind::MissingState => ("state", rules.states.names().collect()),
        BlockerKind::Tag | BlockerKind::MissingTag => ("tag", rules.tags.names().collect()),
        BlockerKind::Phase => ("phase", rules.phases.names().collect()),
        BlockerKind::Cost => ("pool", rules.attributes.names().collect()),
        BlockerKind::Ammo => ("weapon", rules.weapons.names().collect()),
        BlockerKind::Class => ("class", rules.classes.names().collect()),
        BlockerKind::Balance => ("team", rules.teams.names().collect()),
        _ => return None,
    })
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("refused")?;
        for Wanted { kind, name, have, want } in &self.0 {
            write!(f, "; {}", kind.key())?;
            name.iter().try_for_each(|name| write!(f, " {name}"))?;
            have.iter().try_for_each(|have| write!(f, ", have {have}"))?;
            want.iter().try_for_each(|want| write!(f, ", want {want}"))?;
        }
        Ok(())
    }
}

/// A refusal with each blocker's kind, as a scenario would have to write it.
pub(super) fn spelt_out(refusal: &Refusal) -> String {
    let blockers = refusal.blockers.iter().map(|it| format!("; [{}] {it}", it.kind.key()));
    format!("refused{}", blockers.collect::<String>())
}
