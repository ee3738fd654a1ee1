//! Writes the declarations as pages of the manual.

use std::{fmt::Display, ops::RangeInclusive};

use super::{
    FileKind,
    keys::{self, Absence, Form, Key},
};

/// The Markdown of `docs/reference/KIND-keys.md`.
pub fn reference(kind: FileKind) -> String {
    let mut page = format!(
        "# Keys of {} files\n\n\
         <!-- Generated from crates/sim/src/schema/keys. After changing those files, run\n     \
         GAVEL_WRITE_REFERENCE=1 cargo test --workspace --test sim reference -->\n\n\
         Each section lists the keys of one table. Any other key is an error, and so is a value \
         outside\nits range. A point is `[x, y, z]`, with y up.\n",
        kind.name()
    );
    let link = |table: &str| match keys::table(table).file {
        file if file == kind => format!("[{table}](#{table}) table"),
        file => format!("[{table}]({}-keys.md#{table}) table", file.name()),
    };
    for table in keys::tables().filter(|table| table.file == kind) {
        let Some(help) = table.help else { continue };
        page += &format!("\n## {}\n\n{help}\n\n", table.name);
        page += "| key | value | default | meaning |\n|---|---|---|---|\n";
        for key in &table.keys {
            let (value, default) = (any_of(&key.forms, &link), default(key));
            page += &format!("| `{}` | {value} | {default} | {} |\n", key.name, key.help);
        }
    }
    page
}

/// A key's type and default, for an editor to show after its help.
pub(super) fn summary(key: &Key) -> String {
    let value = any_of(&key.forms, &|_| "table".to_owned());
    match key.absence {
        Absence::Nothing => format!("Value: {value}."),
        Absence::Fault => format!("Value: {value}. Required."),
        _ => format!("Value: {value}. Default: {}.", default(key)),
    }
}

fn default(key: &Key) -> String {
    match key.absence {
        Absence::Nothing => String::new(),
        Absence::Fault => "**Required**".to_owned(),
        Absence::Default(_, written) => format!("`{written}`"),
        Absence::Otherwise(words) => words.to_owned(),
    }
}

/// `link` gives the words for a table.
fn any_of(forms: &[Form], link: &dyn Fn(&str) -> String) -> String {
    forms.iter().map(|form| words(form, link)).collect::<Vec<_>>().join(", or ")
}

fn words(form: &Form, link: &dyn Fn(&str) -> String) -> String {
    let up_to = |most: &Option<usize>| most.map_or(String::new(), |most| format!("up to {most} "));
    match form {
        Form::Flag => "`true` or `false`".to_owned(),
        Form::False => "`false`".to_owned(),
        Form::Text(noun) => (*noun).to_owned(),
        Form::Number("number", range) => format!("number from {}", ends(range)),
        Form::Number(unit, range) => format!("{} {unit}", ends(range)),
        Form::Integer(range) => format!("whole number from {}", ends(range)),
        Form::Point(None) => "point".to_owned(),
        Form::Point(Some(range)) => format!("`[x, y, z]`, each from {}", ends(range)),
        Form::Choice(words) => format!("one of `{}`", words.join("`, `")),
        Form::Name(sections) => format!("{} name", sections.join(" or ").replace('_', " ")),
        Form::List { most: None, or_one: true, .. } => "a list of them".to_owned(),
        Form::List { most, or_one: true, .. } => format!("a list of {}of them", up_to(most)),
        Form::List { of, most, .. } => format!("list of {}{}", up_to(most), plural(of, link)),
        Form::Map { keys: None, of } => format!("{}, by name", plural(of, link)),
        Form::Map { keys: Some(section), of } => format!("{}, by {section}", plural(of, link)),
        Form::Table(name) => link(name),
        Form::FreeTable => "any table".to_owned(),
    }
}

fn plural(forms: &[Form], link: &dyn Fn(&str) -> String) -> String {
    match forms {
        [Form::Table(_) | Form::Name(_) | Form::Text(_) | Form::Point(None)] => {
            any_of(forms, link) + "s"
        }
        _ => format!("values (each: {})", any_of(forms, link)),
    }
}

fn ends(range: &RangeInclusive<impl Display>) -> String {
    format!("{} to {}", range.start(), range.end())
}
