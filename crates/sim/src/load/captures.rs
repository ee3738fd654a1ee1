//! Gathers, as expressions are read, what must be kept for them at run time: values from the
//! moment of launch, and characters' pasts.

use std::cell::{Cell, RefCell};

use gavel_protocol::{AbilityId, AttributeId};

use super::Names;
use crate::{
    character::MAX_PAST_POOLS,
    data::Value,
    defs::{Expression, HistoryRules, Input, MAX_CAPTURES, Party},
};

const MAX_PAST_SECONDS: f32 = 10.0;

#[derive(Default)]
pub(crate) struct Needs {
    /// Set while something that is launched is being read.
    carrier: RefCell<Option<Carrier>>,
    /// The ability that is being read.
    pub ability: Cell<Option<AbilityId>>,
    pub history: RefCell<HistoryRules>,
}

struct Carrier {
    captures: Vec<Expression>,
    /// A client is told the values.
    is_public: bool,
}

impl Names<'_> {
    /// Reads a definition that is launched, and gives what must be captured when it is.
    pub fn capturing<T>(&self, is_public: bool, read: impl FnOnce() -> T) -> (T, Vec<Expression>) {
        self.needs.carrier.replace(Some(Carrier { captures: Vec::new(), is_public }));
        let result = read();
        (result, self.needs.carrier.take().map(|it| it.captures).unwrap_or_default())
    }

    /// Reads what is worked out at the launch itself. `read` is told whether clients will know it.
    pub fn at_launch<T>(&self, read: impl FnOnce(bool) -> T) -> T {
        let carrier = self.needs.carrier.take();
        let result = read(carrier.as_ref().is_some_and(|it| it.is_public));
        self.needs.carrier.replace(carrier);
        result
    }

    /// In an ability's own steps, the launch is now.
    pub fn capture(&self, expression: Expression, at: Value) -> Expression {
        let mut carrier = self.needs.carrier.borrow_mut();
        let Some(Carrier { captures, .. }) = carrier.as_mut() else { return expression };
        let slot = captures.iter().position(|it| *it == expression).unwrap_or(captures.len());
        if slot == MAX_CAPTURES {
            at.error(format_args!(
                "one definition can keep at most {MAX_CAPTURES} values from its launch"
            ));
        } else if slot == captures.len() {
            captures.push(expression.clone());
        }
        Expression::Input(Input::Captured(slot as u8, Box::new(expression)))
    }

    /// Has characters remember so long, and gives that time in ticks.
    pub fn look_back(
        &self,
        party: Party,
        pool: Option<AttributeId>,
        seconds: f32,
        at: Value,
    ) -> u32 {
        if !(0.0..=MAX_PAST_SECONDS).contains(&seconds) {
            at.error(format_args!("a character remembers from 0 to {MAX_PAST_SECONDS} seconds"));
            return 0;
        }
        let (mut history, ticks) = (self.needs.history.borrow_mut(), self.rate.ticks(seconds));
        history.ticks = history.ticks.max(ticks);
        match self.needs.ability.get().filter(|_| party == Party::Instigator) {
            Some(ability) => history.abilities.push(ability),
            None => history.is_for_everybody = true,
        }
        match pool.filter(|it| !history.pools.contains(it)) {
            Some(pool) if self.attributes[pool].pool.is_none() => {
                at.error("only a pool has a `past`")
            }
            Some(_) if history.pools.len() == MAX_PAST_POOLS => {
                at.error(format_args!(
                    "a game can ask for the past of at most {MAX_PAST_POOLS} pools"
                ));
            }
            pool => history.pools.extend(pool),
        }
        ticks
    }
}
