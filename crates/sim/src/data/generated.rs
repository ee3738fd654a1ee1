//! Game data that was made from another file, and remembers where each of its lines came from.

/// The text of a file that an importer writes. A fault in it is reported at its origin.
#[derive(Clone, Debug, Default)]
pub struct Generated {
    pub(super) text: String,
    /// One for each line.
    pub(super) origins: Vec<Origin>,
}

#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub line: usize,
    pub name: String,
}

impl Generated {
    /// Adds `text`, which stands for what is called `name` on that `line` of the other file.
    /// Line 0 is none.
    pub fn push(&mut self, text: &str, line: usize, name: &str) {
        for part in text.lines() {
            self.text.extend([part, "\n"]);
            self.origins.push(Origin { line, name: name.to_owned() });
        }
    }
}
