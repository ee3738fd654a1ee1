//! Expected refusals.

use std::fmt;

use gavel_protocol::{Blocker, BlockerKind, Refusal, Term};

use super::{orders::one_or_many, want::Want};
use crate::{data::Value, world::Datum};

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
    pub fn read(value: Value) -> Option<Self> {
        if value.is_list() && value.list().next().is_none() {
            value.error("`refused` must name a blocker");
        }
        value.is_present().then(|| Self(one_or_many(value).filter_map(Wanted::read).collect()))
    }

    pub fn is_met_by(&self, refusal: &Refusal) -> bool {
        self.0.iter().all(|wanted| refusal.blockers.iter().any(|it| wanted.is_met_by(it)))
    }
}

impl Wanted {
    fn read(value: Value) -> Option<Self> {
        let kinds: Vec<_> = BlockerKind::ALL.iter().map(|&kind| (kind.key(), kind)).collect();
        if !value.is_table() {
            return Some(Self { kind: value.choice(&kinds)?, name: None, have: None, want: None });
        }
        let fields = value.fields();
        Some(Self {
            name: fields.get("name").text().map(str::to_owned),
            have: Want::number(fields.get("have")),
            want: Want::number(fields.get("want")),
            kind: fields.need("kind").choice(&kinds)?,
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
