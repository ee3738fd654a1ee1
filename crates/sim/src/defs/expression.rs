//! Arithmetic, as loading leaves it. It has no loops, and its size is bounded, so it always ends soon.

use gavel_protocol::TickRate;
use serde::{Deserialize, Serialize};

use super::{Condition, Operand, Party, Scope};
use crate::{Character, Rules};

/// The most `launch(…)` values in one definition.
pub(crate) const MAX_CAPTURES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Expression {
    Number(f32),
    Input(Input),
    /// 1 if it holds, and otherwise 0.
    Test(Box<Condition>),
    Call(Function, Vec<Expression>),
}

/// What an expression reads from outside itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Input {
    Read(Party, Operand),
    /// The nth random number from 0 to 1.
    Roll(u8),
    /// The value that this had at launch, which is kept in that slot of the [`Captures`].
    Captured(u8, Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Clamp,
    Lerp,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Pow,
    If,
}

/// What a projectile, an area, an effect or an entity keeps from the moment of its launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Captures {
    /// The seconds for which its ability was held.
    pub held: f32,
    /// The size of the event that triggered its ability.
    pub amount: f32,
    pub values: [f32; MAX_CAPTURES],
}

impl Captures {
    pub fn take(expressions: &[Expression], scope: &Scope) -> Self {
        let mut values = [0.0; MAX_CAPTURES];
        values.iter_mut().zip(expressions).for_each(|(slot, it)| *slot = it.value(scope));
        Self { values, ..scope.hit.captures }
    }

    pub fn get(&self, slot: u8) -> f32 {
        self.values.get(usize::from(slot)).copied().unwrap_or(0.0)
    }
}

impl Expression {
    pub fn read(party: Party, operand: Operand) -> Self {
        Self::Input(Input::Read(party, operand))
    }

    pub fn call<const N: usize>(function: Function, arguments: [Self; N]) -> Self {
        Self::Call(function, arguments.into())
    }

    pub fn value(&self, scope: &Scope) -> f32 {
        self.evaluate(&|input| scope.read(input))
    }

    /// What has no finite value, such as a division by 0, is 0.
    pub(super) fn evaluate(&self, read: &dyn Fn(&Input) -> f32) -> f32 {
        let value = match self {
            Self::Number(number) => *number,
            Self::Input(input) => read(input),
            Self::Test(condition) => condition.evaluate(read).into(),
            Self::Call(function, arguments) => {
                function.apply(|nth| arguments.get(nth).map_or(0.0, |it| it.evaluate(read)))
            }
        };
        if value.is_finite() { value } else { 0.0 }
    }

    /// Whether any of its inputs is `wanted`.
    pub fn reads(&self, wanted: &mut dyn FnMut(&Input) -> bool) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Input(input) => wanted(input),
            Self::Test(condition) => condition.reads(wanted),
            Self::Call(_, arguments) => arguments.iter().any(|it| it.reads(wanted)),
        }
    }

    /// With `me`'s own attributes, and ordinary values for all that cannot be known beforehand.
    fn estimate(&self, me: Option<(&Character, &Rules)>) -> f32 {
        self.evaluate(&|input| match (input, me) {
            (&Input::Read(Party::Instigator, Operand::Attribute(id)), Some((me, rules))) => {
                me.attribute(id, rules)
            }
            (&Input::Read(Party::Instigator, Operand::Maximum(id)), Some((me, rules))) => {
                me.maximum(id, rules)
            }
            (Input::Read(_, operand), _) => operand.ordinary(),
            (Input::Roll(_), _) => 0.5,
            (Input::Captured(_, it), _) => it.estimate(me),
        })
    }
}

impl Function {
    fn apply(self, argument: impl Fn(usize) -> f32) -> f32 {
        let first = argument(0);
        match self {
            Self::Add => first + argument(1),
            Self::Subtract => first - argument(1),
            Self::Multiply => first * argument(1),
            Self::Divide => first / argument(1),
            Self::Min => first.min(argument(1)),
            Self::Max => first.max(argument(1)),
            Self::Clamp => first.max(argument(1)).min(argument(2)),
            Self::Lerp => first + (argument(1) - first) * argument(2).clamp(0.0, 1.0),
            Self::Abs => first.abs(),
            Self::Floor => libm::floorf(first),
            Self::Ceil => libm::ceilf(first),
            Self::Round => libm::roundf(first),
            Self::Sqrt => first.sqrt(),
            Self::Pow => libm::powf(first, argument(1)),
            Self::If => argument(if first > 0.0 { 1 } else { 2 }),
        }
    }
}

/// A number in a definition, which may be an expression.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Amount {
    /// The number itself, or else an estimate.
    typical: f32,
    formula: Option<Box<Formula>>,
}

/// Its value is kept within the range of the key that it stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Formula {
    expression: Expression,
    low: f32,
    high: f32,
}

impl From<f32> for Amount {
    fn from(typical: f32) -> Self {
        Self { typical, formula: None }
    }
}

impl Amount {
    pub(crate) fn computed(expression: Expression, (low, high): (f32, f32)) -> Self {
        let typical = expression.estimate(None).max(low).min(high);
        let varies = expression.reads(&mut |_| true);
        Self { typical, formula: varies.then(|| Box::new(Formula { expression, low, high })) }
    }

    /// The number, if it is always the same.
    pub fn fixed(&self) -> Option<f32> {
        self.formula.is_none().then_some(self.typical)
    }

    /// The number, or what its expression comes to in an ordinary case. For bots and for art.
    pub fn typical(&self) -> f32 {
        self.typical
    }

    /// The same, with the attributes of its user.
    pub fn estimate(&self, user: &Character, rules: &Rules) -> f32 {
        self.work_out(|it| it.estimate(Some((user, rules))))
    }

    /// Whether it reads how fast its user is rising, as an impulse that sets that speed does.
    pub fn reads_upward_speed(&self) -> bool {
        self.reads(&mut |it| matches!(it, Input::Read(_, Operand::UpwardSpeed)))
    }

    /// The most that it can be.
    pub fn most(&self) -> f32 {
        self.formula.as_ref().map_or(self.typical, |it| it.high)
    }

    pub(crate) fn value(&self, scope: &Scope) -> f32 {
        self.work_out(|it| it.value(scope))
    }

    pub(crate) fn ticks(&self, scope: &Scope, rate: TickRate) -> u32 {
        rate.ticks(self.value(scope))
    }

    /// Its expression, kept within its range, unless it is a number.
    pub(crate) fn bounded(self) -> Option<Expression> {
        let Formula { expression, low, high } = *self.formula?;
        let [low, high] = [low, high].map(Expression::Number);
        Some(Expression::call(Function::Clamp, [expression, low, high]))
    }

    pub(crate) fn reads(&self, wanted: &mut dyn FnMut(&Input) -> bool) -> bool {
        self.formula.as_ref().is_some_and(|it| it.expression.reads(wanted))
    }

    fn work_out(&self, value: impl Fn(&Expression) -> f32) -> f32 {
        let formula = self.formula.as_ref();
        formula.map_or(self.typical, |it| value(&it.expression).max(it.low).min(it.high))
    }
}
