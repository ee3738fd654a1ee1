//! The grammar of conditions:
//!
//! ```text
//! any     = all { "||" all }
//! all     = unary { "&&" unary }
//! unary   = "!" unary | "(" any ")" | "true" | "false" | prop | operand [ op operand [ "%" ] ]
//! prop    = [ "?@" name ] ":" [ "!" ] [ "=" | "~" ] name
//! ```

use std::fmt::Display;

use gavel_protocol::Op;

use super::{Place, operands};
use crate::{
    data::Value,
    defs::{Condition, Operand, Progress},
};

const MAX_DEPTH: usize = 8;
const MAX_TERMS: usize = 16;
/// The longer of two that begin alike comes first.
const OPS: &[(&str, Op)] = &[
    ("<=", Op::AtMost),
    (">=", Op::AtLeast),
    ("==", Op::Equal),
    ("!=", Op::NotEqual),
    ("<", Op::Less),
    (">", Op::Greater),
];

pub(super) fn parse(text: &str, at: Value, place: Place) -> Option<Condition> {
    let mut parser = Parser { rest: text, at, place, terms: 0 };
    let condition = parser.any(false, 0)?;
    if parser.rest.trim().is_empty() { Some(condition) } else { parser.expected("`&&` or `||`") }
}

/// A fault of grammar stops it. An unknown name is reported, and it goes on to find the others.
struct Parser<'a> {
    rest: &'a str,
    at: Value<'a>,
    place: Place<'a>,
    terms: usize,
}

type Rule<'a> = fn(&mut Parser<'a>, bool, usize) -> Option<Condition>;

impl<'a> Parser<'a> {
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
        if depth > MAX_DEPTH {
            return self.fail(format_args!("`!` and brackets may nest at most {MAX_DEPTH} deep"));
        }
        if self.eat("!") {
            return self.unary(!negated, depth + 1);
        }
        if self.eat("(") {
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
        if self.eat(":") { self.prop(None, negated) } else { self.comparison(negated) }
    }

    fn prop(&mut self, prop: Option<&str>, negated: bool) -> Option<Condition> {
        let negated = negated != self.eat("!");
        let marks = [("=", Progress::Arrived), ("~", Progress::Heading)];
        let (mark, progress) =
            marks.into_iter().find(|(mark, _)| self.eat(mark)).unwrap_or(("", Progress::Either));
        let state = self.word("a state of the prop")?;
        let (prop, have) = operands::prop_state(prop, state, progress, self.at, self.place);
        Some(truth(format!("{prop}:{mark}{state}"), have, negated))
    }

    fn comparison(&mut self, negated: bool) -> Option<Condition> {
        let left = self.word("a name or a number")?;
        if let Ok(constant) = left.parse::<bool>() {
            let join = if constant != negated { Condition::All } else { Condition::Any };
            return Some(join(Vec::new()));
        }
        let have = operands::operand(left, self.at, self.place);
        if self.eat("%") {
            return self.fail("a percentage comes last, as in `health < 40%`");
        }
        let Some(&(_, op)) = OPS.iter().find(|(sign, _)| self.eat(sign)) else {
            return Some(truth(left.to_owned(), have, negated));
        };
        let right = self.word("a name or a number")?;
        let mut want = operands::operand(right, self.at, self.place);
        if self.eat("%") {
            want = match (have, want) {
                (Operand::Attribute(pool), Operand::Number(percent))
                    if self.place.names.attributes[pool].pool.is_some() =>
                {
                    Operand::Percent(pool, percent)
                }
                // An unknown name has been reported already.
                (Operand::Number(_), _) if left.parse::<f32>().is_err() => want,
                _ => return self.fail("only a pool compares with a percentage: `health < 40%`"),
            };
        }
        let op = if negated { op.negated() } else { op };
        // The player's side comes first, whichever way round it was written.
        Some(match have {
            Operand::Number(_) => Condition::Compare {
                name: right.to_owned(),
                have: want,
                op: op.mirrored(),
                want: have,
            },
            _ => Condition::Compare { name: left.to_owned(), have, op, want },
        })
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self, what: &str) -> Option<&'a str> {
        let rest = self.rest.trim_start();
        let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || "_-.".contains(c));
        if after.len() == rest.len() {
            return self.expected(what);
        }
        self.rest = after;
        Some(&rest[..rest.len() - after.len()])
    }

    fn expected<T>(&self, what: &str) -> Option<T> {
        match self.rest.trim() {
            "" => self.fail(format_args!("the condition ends where {what} should follow")),
            rest if rest.starts_with('=') => self.fail("a condition compares with `==`, not `=`"),
            rest => self.fail(format_args!("the condition needs {what} before {rest:.24?}")),
        }
    }

    fn fail<T>(&self, message: impl Display) -> Option<T> {
        self.at.error(message);
        None
    }
}

/// A bare name holds when it is above 0.
fn truth(name: String, have: Operand, negated: bool) -> Condition {
    let (op, want) = match (have, negated) {
        (_, true) => (Op::AtMost, 0.0),
        (Operand::Attribute(_) | Operand::Maximum(_) | Operand::Number(_), _) => (Op::Greater, 0.0),
        _ => (Op::AtLeast, 1.0),
    };
    Condition::Compare { name, have, op, want: Operand::Number(want) }
}
