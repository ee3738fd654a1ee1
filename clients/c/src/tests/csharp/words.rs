//! C's names and comments, as C# spells them.

use super::enums;

pub fn pascal(name: &str) -> String {
    let word = |it: &str| it[..1].to_uppercase() + &it[1..].to_lowercase();
    name.split('_').map(word).collect()
}

pub fn indent(text: &str) -> String {
    let line = |it: &str| if it.is_empty() { "\n".to_owned() } else { format!("    {it}\n") };
    text.lines().map(line).collect()
}

pub fn block(head: &str, body: &str) -> String {
    format!("{head}\n{{\n{}}}\n", indent(body))
}

/// A comment with its code left as C has it.
pub fn c_summary(doc: &str) -> String {
    summary_with(doc, str::to_owned)
}

/// A comment for the kit's users, who call no function of C's.
pub fn summary(doc: &str) -> String {
    let doc = doc.replace('\n', " ").replace("1 in the first", "True in the first");
    let sentences = doc.split_inclusive(". ").filter(|it| !it.contains("`gavel_"));
    summary_with(sentences.collect::<String>().trim(), |code| match code {
        "GAVEL_NONE" => "-1".to_owned(),
        "GAVEL_DETAIL_RELEASE" => "GavelIntent.Release".to_owned(),
        _ if code.chars().all(|it| it.is_ascii_lowercase() || it == '_') => pascal(code),
        _ => enums::spell(code).unwrap_or_else(|| code.to_owned()),
    })
}

fn summary_with(doc: &str, spell: impl Fn(&str) -> String) -> String {
    if doc.is_empty() {
        return String::new();
    }
    let doc = doc.replace('&', "&amp;").replace('<', "&lt;").replace('\n', " ");
    let part = |(place, text): (usize, &str)| match place % 2 {
        0 => text.to_owned(),
        _ => format!("<c>{}</c>", spell(text)),
    };
    format!("/// <summary>{}</summary>\n", doc.split('`').enumerate().map(part).collect::<String>())
}
