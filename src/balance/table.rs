//! A table that a terminal and a page can both show.

use std::fmt;

use gavel_testkit::balance::WinRate;
use unicode_width::UnicodeWidthStr;

/// Of a sentence in a terminal.
const WIDTH: usize = 100;

#[derive(Default)]
pub(super) struct Table {
    pub title: String,
    /// How to read it.
    pub note: String,
    /// What to say in place of no rows. With nothing to say, it is then left out.
    pub if_empty: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
}

pub(super) enum Cell {
    Text(String),
    Number(String),
    /// A number, and its share of the greatest.
    Bar(String, f64),
    /// A share of which half is even.
    Rate(WinRate),
}

impl Table {
    pub fn is_shown(&self) -> bool {
        !self.rows.is_empty() || !self.if_empty.is_empty()
    }

    pub fn is_text(&self, column: usize) -> bool {
        matches!(self.rows.first().and_then(|it| it.get(column)), Some(Cell::Text(_)))
    }
}

impl Cell {
    pub fn text(text: impl fmt::Display) -> Self {
        Self::Text(text.to_string())
    }

    pub fn number(number: impl fmt::Display) -> Self {
        Self::Number(number.to_string())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Number(text) | Self::Bar(text, _) => f.write_str(text),
            Self::Rate(WinRate { matches: 0, .. }) => f.write_str("-"),
            Self::Rate(it) => {
                let [rate, low, high] = [it.win_rate, it.low, it.high].map(|it| it * 100.0);
                write!(f, "{rate:.0}% ({low:.0}-{high:.0})")
            }
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.title)?;
        let heading = self.columns.iter().map(|it| it.to_string()).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect());
        let lines: Vec<Vec<String>> = [heading].into_iter().chain(rows).collect();
        let width = |column: usize| lines.iter().map(|it| it[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.columns.len()).map(width).collect();
        for line in lines.iter().filter(|_| !self.rows.is_empty()) {
            let cells = line.iter().enumerate().map(|(column, text)| {
                let gap = " ".repeat(widths[column] - text.width());
                if self.is_text(column) {
                    format!("  {text}{gap}")
                } else {
                    format!("  {gap}{text}")
                }
            });
            write!(f, "\n{}", cells.collect::<String>().trim_end())?;
        }
        let notes = [&self.if_empty, &self.note].into_iter().skip(self.rows.len().min(1));
        notes.filter(|it| !it.is_empty()).try_for_each(|it| write!(f, "\n{}", wrapped(it)))
    }
}

/// Indented, and broken between words.
pub(super) fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("  {word}")),
        }
    }
    lines.join("\n")
}
