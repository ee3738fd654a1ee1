//! Reads what stands between a brush's braces: faces in any of their formats, or a curved patch.

use glam::{DVec2, DVec3};

use super::{
    brush::Plane,
    scanner::{RawBrush, Scanner, Token},
};
use crate::scene::{Fault, Location};

/// The numbers that align a texture in the Standard format, and in Valve's.
const ALIGNMENT: usize = 5;
const VALVE_ALIGNMENT: usize = 11;
const MAX_TEXTURE_BYTES: usize = 128;
/// Editors allow 31, or 99.
const MAX_PATCH_SIDE: f64 = 255.0;

pub(super) enum Primitive<'a> {
    Brush {
        faces: Vec<Face<'a>>,
        /// Doom 3 measures an entity's brushes from its origin.
        is_relative: bool,
    },
    Patch(Patch<'a>),
    /// It is left out, for this reason.
    Unread(String),
}

pub(super) struct Face<'a> {
    /// None if its points are in line.
    pub plane: Option<Plane>,
    pub texture: &'a str,
    /// Those of its contents and of its surface, in the formats that have them.
    pub flags: Option<(u32, u32)>,
}

pub(super) struct Patch<'a> {
    pub texture: &'a str,
    /// An odd number of rows, each of the same odd number of control points.
    pub rows: Vec<Vec<DVec3>>,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    next: Option<Token<'a>>,
}

pub(super) fn parse<'a>(brush: &RawBrush<'a>, place: &Location) -> Result<Primitive<'a>, Fault> {
    let mut scanner = Scanner::new(&brush.text[1..], brush.line);
    let mut parser = Parser { next: scanner.next(), scanner };
    let read = match brush.primitive {
        None => parser.faces(None),
        Some(word @ ("brushDef" | "brushDef2" | "brushDef3")) => {
            parser.open_block().and_then(|()| parser.faces(Some(word)))
        }
        Some("patchDef2" | "patchDef3") => {
            let unread = |cause| Primitive::Unread(format!("a damaged patch is left out: {cause}"));
            Ok(parser.patch().map_or_else(unread, Primitive::Patch))
        }
        Some(word) => Ok(Primitive::Unread(format!("{word:.40?} is not read, and is left out"))),
    };
    read.map_err(|cause| Fault {
        place: Location { line: parser.scanner.line, ..place.clone() },
        message: format!("a face is wrong: {cause}"),
    })
}

impl<'a> Parser<'a> {
    fn faces(&mut self, format: Option<&str>) -> Result<Primitive<'a>, String> {
        let (mut faces, is_relative) = (Vec::new(), format.is_some_and(|it| it != "brushDef"));
        while !self.is_at("}") {
            let plane = if is_relative {
                let [a, b, c, d] = self.numbers()?;
                Plane::of_equation(DVec3::new(a, b, c), d)
            } else {
                Plane::through([self.numbers()?, self.numbers()?, self.numbers()?])
            };
            if format.is_some() {
                self.expect("(")?;
                self.skip_list()?;
                self.skip_list()?;
                self.expect(")")?;
            }
            let texture = self.texture()?;
            let alignment = match format {
                Some(_) => 0,
                None if self.is_at("[") => VALVE_ALIGNMENT,
                None => ALIGNMENT,
            };
            faces.push(Face { plane, texture, flags: self.flags(alignment)? });
        }
        Ok(Primitive::Brush { faces, is_relative })
    }

    /// The rest of a face. Nothing depends on its alignment, which editors may fill with any text.
    fn flags(&mut self, alignment: usize) -> Result<Option<(u32, u32)>, String> {
        let mut words = Vec::new();
        while !self.is_at("(") && !self.is_at("}") {
            match self.next {
                Some(Token::Word("[" | "]")) => {}
                Some(Token::Word(")")) | None => return Err(self.unexpected("`(` or `}`")),
                Some(Token::Word(word) | Token::Quoted(word)) => words.push(word),
            }
            self.advance();
        }
        // The highest bit is written with a sign, or without.
        let bits = |word: &str| {
            let bits = word.parse::<i64>().map(|it| it as u32);
            bits.map_err(|_| format!("its flags must be whole numbers, not {word:.40?}"))
        };
        match words.get(alignment..) {
            Some([contents, surface, _, ..]) => Ok(Some((bits(contents)?, bits(surface)?))),
            Some(_) => Ok(None),
            None => Err(format!("{alignment} numbers must follow its texture's name")),
        }
    }

    fn patch(&mut self) -> Result<Patch<'a>, String> {
        self.open_block()?;
        let texture = self.texture()?;
        self.expect("(")?;
        let size = DVec2::new(self.number()?, self.number()?);
        self.skip_to_end_of_list()?;
        let is_sound = |side: f64| side % 2.0 == 1.0 && (3.0..=MAX_PATCH_SIDE).contains(&side);
        if !(is_sound(size.x) && is_sound(size.y)) {
            return Err(format!("its sides must be odd numbers from 3 to {MAX_PATCH_SIDE}"));
        }
        self.expect("(")?;
        let row = |_| {
            self.expect("(")?;
            let point = |_| {
                self.expect("(")?;
                let point = DVec3::new(self.number()?, self.number()?, self.number()?);
                self.skip_to_end_of_list().map(|()| point)
            };
            let row = (0..size.y as usize).map(point).collect::<Result<Vec<_>, String>>()?;
            self.expect(")").map(|()| row)
        };
        let rows = (0..size.x as usize).map(row).collect::<Result<Vec<_>, String>>()?;
        self.expect(")")?;
        match rows.iter().flatten().all(|it| it.is_finite()) {
            true => Ok(Patch { texture, rows }),
            false => Err("one of its coordinates is no number".to_owned()),
        }
    }

    /// Passes the primitive's name and the brace after it.
    fn open_block(&mut self) -> Result<(), String> {
        self.advance();
        self.expect("{")
    }

    fn texture(&mut self) -> Result<&'a str, String> {
        let Some(Token::Word(name) | Token::Quoted(name)) = self.next.filter(|_| !self.is_at("("))
        else {
            return Err(self.unexpected("a texture's name"));
        };
        self.advance();
        let name = &name[..name.floor_char_boundary(MAX_TEXTURE_BYTES)];
        Ok(name.strip_prefix("textures/").unwrap_or(name))
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f64; N], String> {
        self.expect("(")?;
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        self.expect(")").map(|()| numbers)
    }

    fn number(&mut self) -> Result<f64, String> {
        let number = match self.next {
            Some(Token::Word(word)) => word.parse().ok(),
            _ => None,
        };
        let number = number.ok_or_else(|| self.unexpected("a number"))?;
        self.advance();
        Ok(number)
    }

    fn skip_list(&mut self) -> Result<(), String> {
        self.expect("(")?;
        self.skip_to_end_of_list()
    }

    fn skip_to_end_of_list(&mut self) -> Result<(), String> {
        while self.next.is_some() && !["(", ")", "}"].iter().any(|mark| self.is_at(mark)) {
            self.advance();
        }
        self.expect(")")
    }

    fn expect(&mut self, mark: &str) -> Result<(), String> {
        if !self.is_at(mark) {
            return Err(self.unexpected(&format!("`{mark}`")));
        }
        self.advance();
        Ok(())
    }

    fn is_at(&self, mark: &str) -> bool {
        self.next == Some(Token::Word(mark))
    }

    fn advance(&mut self) {
        self.next = self.scanner.next();
    }

    fn unexpected(&self, wanted: &str) -> String {
        self.next.unwrap_or(Token::Word("}")).in_place_of(wanted)
    }
}
