//! Text from a peer, made safe to log and to show.

/// `text` without characters that steer a terminal or a layout, trimmed, and cut to `max_bytes`
/// between two characters.
pub(crate) fn clean_text(text: &str, max_bytes: usize) -> String {
    let kept: String = text.chars().filter(|&c| !steers(c)).collect();
    let kept = kept.trim_start();
    kept[..kept.floor_char_boundary(max_bytes)].trim_end().to_owned()
}

/// Control characters, line separators, and the marks that reorder the text around them.
fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
