//! Scans a map for its entities and brushes, each with its line.

use std::collections::BTreeMap;

use crate::scene::{Fault, Location, fault};

/// Of entities, and of brushes.
const MOST: usize = 65_536;

pub(super) struct RawEntity<'a> {
    pub place: Location,
    /// In lower case. Of two with one name, the later counts.
    pub keys: BTreeMap<String, String>,
    pub brushes: Vec<RawBrush<'a>>,
}

pub(super) struct RawBrush<'a> {
    pub line: usize,
    /// From its opening brace to its closing one.
    pub text: &'a str,
    /// The word that begins it, if that is no face.
    pub primitive: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
}

impl Token<'_> {
    pub fn in_place_of(self, wanted: &str) -> String {
        let (Self::Word(found) | Self::Quoted(found)) = self;
        format!("expected {wanted}, found {:?}", found.chars().take(40).collect::<String>())
    }
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Of the last token.
    pub line: usize,
}

pub(super) fn entities(text: &str) -> Result<Vec<RawEntity<'_>>, Fault> {
    let mut scanner = Scanner::new(text, 1);
    let (mut entities, mut brushes) = (Vec::new(), 0);
    while let Some(token) = scanner.next() {
        // Doom 3 begins with the number of its format.
        if token == Token::Word("Version") && entities.is_empty() {
            scanner.next();
            continue;
        }
        if token != Token::Word("{") {
            let wanted = "`{`, which begins an entity of a Quake map";
            return Err(scanner.unexpected(token, "", wanted));
        }
        let entity = scanner.entity(format!("entity {}", entities.len()))?;
        brushes += entity.brushes.len();
        if entities.len() == MOST || brushes > MOST {
            let message = format!("a map may have at most {MOST} entities and {MOST} brushes");
            return Err(fault(message));
        }
        entities.push(entity);
    }
    Ok(entities)
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, line: usize) -> Self {
        Self { text, at: 0, line }
    }

    fn entity(&mut self, name: String) -> Result<RawEntity<'a>, Fault> {
        let place = Location { line: self.line, name };
        let (mut keys, mut brushes) = (BTreeMap::new(), Vec::new());
        loop {
            match self.within(&place)? {
                Token::Word("}") => return Ok(RawEntity { place, keys, brushes }),
                Token::Word("{") => brushes.push(self.brush(&place)?),
                Token::Quoted(key) => match self.within(&place)? {
                    Token::Quoted(value) => drop(keys.insert(key.to_lowercase(), value.to_owned())),
                    other => return Err(self.unexpected(other, &place.name, "a value in quotes")),
                },
                other => {
                    return Err(self.unexpected(other, &place.name, "a key in quotes, `{` or `}`"));
                }
            }
        }
    }

    fn brush(&mut self, entity: &Location) -> Result<RawBrush<'a>, Fault> {
        let (line, start) = (self.line, self.at - 1);
        let mut token = self.within(entity)?;
        let primitive = match token {
            Token::Word(word) if word.starts_with(char::is_alphabetic) => Some(word),
            _ => None,
        };
        let mut depth: usize = 1;
        loop {
            match token {
                Token::Word("{") if primitive.is_some() => depth += 1,
                Token::Word("{") => return Err(self.unexpected(token, &entity.name, "`(` or `}`")),
                Token::Word("}") => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                return Ok(RawBrush { line, text: &self.text[start..self.at], primitive });
            }
            token = self.within(entity)?;
        }
    }

    /// The next token, of an entity that has yet to end.
    fn within(&mut self, entity: &Location) -> Result<Token<'a>, Fault> {
        let cause = "the file is truncated, or a brace or a quote is missing";
        let fault =
            |line| entity.fault(format!("{cause}: it ends inside this entity, on line {line}"));
        self.next().ok_or_else(|| fault(self.line))
    }

    fn unexpected(&self, token: Token, name: &str, wanted: &str) -> Fault {
        Location { line: self.line, name: name.to_owned() }.fault(token.in_place_of(wanted))
    }

    pub fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.take_while(|byte| byte <= b' ');
            match self.text.as_bytes()[self.at..] {
                [] => return None,
                [b'/', b'/', ..] | [b';', ..] => self.take_while(|byte| !b"\r\n".contains(&byte)),
                [b'"', ..] => return Some(Token::Quoted(self.quoted())),
                _ => return Some(Token::Word(self.take_while(|byte| byte > b' '))),
            };
        }
    }

    /// A backslash escapes a quote, but for one that ends a line, as in `"wad" "C:\wads\"`.
    fn quoted(&mut self) -> &'a str {
        self.at += 1;
        let start = self.at;
        loop {
            let is_escaped = self.take_while(|byte| byte != b'"').ends_with('\\');
            let text = &self.text[start..self.at];
            self.at = self.text.len().min(self.at + 1);
            let rest = self.text[self.at..].trim_start_matches([' ', '\t']);
            if !is_escaped || rest.is_empty() || rest.starts_with(['\r', '\n']) {
                return text;
            }
        }
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let (start, bytes) = (self.at, self.text.as_bytes());
        while self.at < bytes.len() && wanted(bytes[self.at]) {
            self.at += 1;
            let ends_line = match bytes[self.at - 1] {
                b'\r' => bytes.get(self.at) != Some(&b'\n'),
                byte => byte == b'\n',
            };
            self.line += usize::from(ends_line);
        }
        &self.text[start..self.at]
    }
}
