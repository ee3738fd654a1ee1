//! The functions that an expression may call.

use super::{operands, parse::Parser};
use crate::defs::{Expression, Function, Input, Operand};

/// With the number of arguments. `min` and `max` take that many or more.
const PLAIN: &[(&str, Function, usize)] = &[
    ("min", Function::Min, 2),
    ("max", Function::Max, 2),
    ("clamp", Function::Clamp, 3),
    ("lerp", Function::Lerp, 3),
    ("abs", Function::Abs, 1),
    ("floor", Function::Floor, 1),
    ("ceil", Function::Ceil, 1),
    ("round", Function::Round, 1),
    ("sqrt", Function::Sqrt, 1),
    ("pow", Function::Pow, 2),
    ("if", Function::If, 3),
];
const SPECIAL: [&str; 3] = ["random", "launch", "past"];

/// Reads the arguments of a call, up to its closing bracket.
pub(super) fn call(name: &str, parser: &mut Parser, depth: usize) -> Option<Expression> {
    let known = PLAIN.iter().map(|it| it.0).chain(SPECIAL);
    let found = PLAIN.get(parser.at.position("function", name, known)?);
    match (found, name) {
        (Some(&(_, function @ (Function::Min | Function::Max), _)), _) => {
            let all = arguments(name, 2..=usize::MAX, parser, depth)?.into_iter();
            all.reduce(|a, b| Expression::call(function, [a, b]))
        }
        (Some(&(_, function, count)), _) => {
            Some(Expression::Call(function, arguments(name, count..=count, parser, depth)?))
        }
        (None, "random") => random(parser, depth),
        (None, "launch") => launch(parser, depth),
        (None, _) => past(parser),
    }
}

fn arguments(
    name: &str,
    counts: std::ops::RangeInclusive<usize>,
    parser: &mut Parser,
    depth: usize,
) -> Option<Vec<Expression>> {
    let mut all = vec![parser.value(depth)?];
    while parser.eat(",") {
        all.push(parser.value(depth)?);
    }
    if !counts.contains(&all.len()) {
        let (wanted, given) = (counts.start(), all.len());
        return parser.fail(format_args!("`{name}` takes {wanted} values, not {given}"));
    }
    Some(all)
}

fn random(parser: &mut Parser, depth: usize) -> Option<Expression> {
    let mut all = arguments("random", 2..=2, parser, depth)?;
    if parser.place.is_public || !parser.place.has_hit {
        return parser
            .fail("`random` is only for outcomes and steps, which the server alone works out");
    }
    all.push(Expression::Input(Input::Roll(parser.rolls)));
    parser.rolls += 1;
    Some(Expression::Call(Function::Lerp, all))
}

fn launch(parser: &mut Parser, depth: usize) -> Option<Expression> {
    let place = parser.place;
    let inner = place.names.at_launch(|is_public| {
        parser.place.is_public |= is_public;
        arguments("launch", 1..=1, parser, depth)
    });
    parser.place = place;
    Some(place.names.capture(inner?.pop()?, parser.at))
}

fn past(parser: &mut Parser) -> Option<Expression> {
    let (word, place) = (parser.word("the name of a pool")?, parser.place);
    let Expression::Input(Input::Read(party, Operand::Attribute(pool))) =
        operands::operand(word, parser.at, place)
    else {
        return parser.fail("`past` takes a pool and a time, as in `past(health, 3)`");
    };
    let seconds = parser.eat(",").then(|| parser.word("a time")).flatten();
    let Some(seconds) = seconds.and_then(|it| it.parse().ok()) else {
        return parser.fail("`past` takes a pool and a time, as in `past(health, 3)`");
    };
    let ticks = place.names.look_back(party, Some(pool), seconds, parser.at);
    Some(Expression::read(party, Operand::Past(pool, ticks)))
}
