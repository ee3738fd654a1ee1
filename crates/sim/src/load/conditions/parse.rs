//! The grammar of conditions and expressions:
//!
//! ```text
//! any     = all { "||" all }
//! all     = unary { "&&" unary }
//! unary   = "!" unary | "(" any ")" | "true" | "false" | prop | sum [ op sum [ "%" ] ]
//! sum     = product { ( "+" | "-" ) product }
//! product = factor { ( "*" | "/" ) factor }
//! factor  = "-" factor | "(" value ")" | function "(" value { "," value } ")" | operand
//! value   = any | sum
//! prop    = [ "?@" name ] ":" [ "!" ] [ "=" | "~" ] name
//! ```

use std::fmt::Display;

use gavel_protocol::Op;

use super::{Place, functions, operands};
use crate::{
    data::Value,
    defs::{Condition, Expression, Function, Input, Operand, Progress},
};

const MAX_DEPTH: usize = 8;
const MAX_TERMS: usize = 16;
const MAX_VALUES: usize = 64;
/// The longer of two that begin alike comes first.
const OPS: &[(&str, Op)] = &[
    ("<=", Op::AtMost),
    (">=", Op::AtLeast),
    ("==", Op::Equal),
    ("!=", Op::NotEqual),
    ("<", Op::Less),
    (">", Op::Greater),
];

pub(super) fn condition(text: &str, at: Value, place: Place) -> Option<Condition> {
    let mut parser = Parser::new(text, at, place);
    let condition = parser.any(false, 0)?;
    if parser.rest.trim().is_empty() { Some(condition) } else { parser.expected("`&&` or `||`") }
}

pub(super) fn expression(text: &str, at: Value, place: Place) -> Option<Expression> {
    let mut parser = Parser { noun: "expression", ..Parser::new(text, at, place) };
    let expression = parser.value(0)?;
    if parser.rest.trim().is_empty() {
        Some(expression)
    } else {
        parser.expected("`+`, `-`, `*` or `/`")
    }
}

/// A fault of grammar stops it. An unknown name is reported, and it goes on to find the others.
pub(super) struct Parser<'a> {
    noun: &'static str,
    rest: &'a str,
    pub at: Value<'a>,
    pub place: Place<'a>,
    terms: usize,
    values: usize,
    pub rolls: u8,
}

type Rule<'a> = fn(&mut Parser<'a>, bool, usize) -> Option<Condition>;

impl<'a> Parser<'a> {
    fn new(rest: &'a str, at: Value<'a>, place: Place<'a>) -> Self {
        Self { noun: "condition", rest, at, place, terms: 0, values: 0, rolls: 0 }
    }

    fn any(&mut self, negated: bool, depth: usize) -> Option<Condition> {
        let join = if negated { Condition::All } else { Condition::Any };
        self.series("||", Self::all, join, negated, depth)
    }

    fn all(&mut self, negated: bool, depth: usize) -> Option<Condition> {
        let join = if negated { Condition::Any } else { Condition::All };
        self.series("&&", Self::unary, join, negated, depth)
    }

    fn series(
        &mut self,
        separator: &str,
        part: Rule<'a>,
        join: fn(Vec<Condition>) -> Condition,
        negated: bool,
        depth: usize,
    ) -> Option<Condition> {
        let mut parts = vec![part(self, negated, depth)?];
        while self.eat(separator) {
            parts.push(part(self, negated, depth)?);
        }
        if parts.len() == 1 { parts.pop() } else { Some(join(parts)) }
    }

    fn unary(&mut self, negated: bool, depth: usize) -> Option<Condition> {
        self.check_depth(depth)?;
        if self.eat("!") {
            return self.unary(!negated, depth + 1);
        }
        if !self.begins_with_a_bracketed_number() && self.eat("(") {
            let inner = self.any(negated, depth + 1)?;
            return if self.eat(")") { Some(inner) } else { self.expected("`)`") };
        }
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return self.fail(format_args!("a condition may have at most {MAX_TERMS} terms"));
        }
        if self.eat("?@") {
            let prop = self.word("a prop's name")?;
            return if self.eat(":") {
                self.prop(Some(prop), negated)
            } else {
                self.expected("`:`")
            };
        }
        if self.eat(":") { self.prop(None, negated) } else { self.comparison(negated, depth) }
    }

    fn prop(&mut self, prop: Option<&str>, negated: bool) -> Option<Condition> {
        let negated = negated != self.eat("!");
        let marks = [("=", Progress::Arrived), ("~", Progress::Heading)];
        let (mark, progress) =
            marks.into_iter().find(|(mark, _)| self.eat(mark)).unwrap_or(("", Progress::Either));
        let state = self.word("a state of the prop")?;
        let (prop, have) = operands::prop_state(prop, state, progress, self.at, self.place);
        Some(truth(format!("{prop}:{mark}{state}"), have, negated, self.place))
    }

    fn comparison(&mut self, negated: bool, depth: usize) -> Option<Condition> {
        let start = self.rest;
        if let Ok(constant) = self.peek_word().parse::<bool>() {
            self.word("")?;
            let join = if constant != negated { Condition::All } else { Condition::Any };
            return Some(join(Vec::new()));
        }
        let (have, left) = (self.sum(depth)?, self.since(start));
        if self.eat("%") {
            return self.fail("a percentage comes last, as in `health < 40%`");
        }
        let Some(&(_, op)) = OPS.iter().find(|(sign, _)| self.eat(sign)) else {
            return Some(truth(left.to_owned(), have, negated, self.place));
        };
        let start = self.rest;
        let (mut want, right) = (self.sum(depth)?, self.since(start));
        if self.eat("%") {
            want = match have {
                Expression::Input(Input::Read(party, Operand::Attribute(pool)))
                    if self.place.names.attributes[pool].pool.is_some() =>
                {
                    let most = Expression::read(party, Operand::Maximum(pool));
                    let share = Expression::call(Function::Multiply, [most, want]);
                    Expression::call(Function::Divide, [share, Expression::Number(100.0)])
                }
                // An unknown name has been reported already.
                Expression::Number(_) if left.parse::<f32>().is_err() => want,
                _ => return self.fail("only a pool compares with a percentage: `health < 40%`"),
            };
        }
        let op = if negated { op.negated() } else { op };
        // The player's side comes first, whichever way round it was written.
        Some(match have {
            Expression::Number(_) => Condition::Compare {
                name: right.to_owned(),
                have: want,
                op: op.mirrored(),
                want: have,
            },
            _ => Condition::Compare { name: left.to_owned(), have, op, want },
        })
    }

    /// A sum, or a condition as 1 or 0.
    pub fn value(&mut self, depth: usize) -> Option<Expression> {
        let own = outside_brackets(self.rest).take_while(|(_, it)| !",)".contains(*it));
        if own.into_iter().any(|(_, it)| "<>=!&|:".contains(it)) {
            return Some(Expression::Test(Box::new(self.any(false, depth)?)));
        }
        self.sum(depth)
    }

    fn sum(&mut self, depth: usize) -> Option<Expression> {
        self.fold([("+", Function::Add), ("-", Function::Subtract)], |parser| {
            parser.fold([("*", Function::Multiply), ("/", Function::Divide)], |it| it.factor(depth))
        })
    }

    fn fold(
        &mut self,
        signs: [(&str, Function); 2],
        part: impl Fn(&mut Self) -> Option<Expression>,
    ) -> Option<Expression> {
        let mut whole = part(self)?;
        while let Some((_, function)) = signs.into_iter().find(|(sign, _)| self.eat(sign)) {
            whole = Expression::call(function, [whole, part(self)?]);
        }
        Some(whole)
    }

    fn factor(&mut self, depth: usize) -> Option<Expression> {
        self.check_depth(depth)?;
        self.values += 1;
        if self.values > MAX_VALUES {
            return self
                .fail(format_args!("the {} may have at most {MAX_VALUES} values", self.noun));
        }
        if self.peek_word().parse::<f32>().is_err() && self.eat("-") {
            let parts = [Expression::Number(0.0), self.factor(depth + 1)?];
            return Some(Expression::call(Function::Subtract, parts));
        }
        let inner = if self.eat("(") {
            self.value(depth + 1)?
        } else {
            let word = self.word("a name or a number")?;
            if !self.eat("(") {
                return Some(operands::operand(word, self.at, self.place));
            }
            functions::call(word, self, depth + 1)?
        };
        if self.eat(")") { Some(inner) } else { self.expected("`)`") }
    }

    /// As `(a + b) > 2` does, and `(a || b) && c` does not.
    fn begins_with_a_bracketed_number(&self) -> bool {
        let Some(inside) = self.rest.trim_start().strip_prefix('(') else { return false };
        let end = outside_brackets(inside).find(|(_, it)| *it == ')');
        end.is_some_and(|(at, _)| {
            inside[at + 1..].trim_start().starts_with(|it| "+-*/<>=!".contains(it))
        })
    }

    fn check_depth(&self, depth: usize) -> Option<()> {
        if depth > MAX_DEPTH {
            return self.fail(format_args!("`!` and brackets may nest at most {MAX_DEPTH} deep"));
        }
        Some(())
    }

    fn since(&self, start: &'a str) -> &'a str {
        start[..start.len() - self.rest.len()].trim()
    }

    fn peek_word(&self) -> &'a str {
        let rest = self.rest.trim_start();
        &rest[..rest
            .find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
            .unwrap_or(rest.len())]
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn word(&mut self, what: &str) -> Option<&'a str> {
        let word = self.peek_word();
        if word.is_empty() {
            return self.expected(what);
        }
        self.eat(word).then_some(word)
    }

    pub fn expected<T>(&self, what: &str) -> Option<T> {
        let noun = self.noun;
        match self.rest.trim() {
            "" => self.fail(format_args!("the {noun} ends where {what} should follow")),
            rest if rest.starts_with('=') => self.fail("a condition compares with `==`, not `=`"),
            rest => self.fail(format_args!("the {noun} needs {what} before {rest:.24?}")),
        }
    }

    pub fn fail<T>(&self, message: impl Display) -> Option<T> {
        self.at.error(message);
        None
    }
}

/// The characters of `text` that are in no brackets of its own, with their offsets.
fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0_usize;
    text.char_indices().filter(move |&(_, it)| {
        let is_outside = depth == 0 && it != '(';
        depth = if it == '(' { depth + 1 } else { depth.saturating_sub((it == ')').into()) };
        is_outside
    })
}

/// A bare value holds when it is above 0.
fn truth(name: String, have: Expression, negated: bool, place: Place) -> Condition {
    let is_whole =
        matches!(have, Expression::Input(Input::Read(_, it)) if operands::is_whole(it, place));
    let (op, want) = match (negated, is_whole) {
        (true, _) => (Op::AtMost, 0.0),
        (false, true) => (Op::AtLeast, 1.0),
        (false, false) => (Op::Greater, 0.0),
    };
    Condition::Compare { name, have, op, want: Expression::Number(want) }
}
