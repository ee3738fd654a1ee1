//! Bytes as text, or why they are none.

/// Why a file is not UTF-8 text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("it is UTF-16, which Windows calls \"Unicode\"; save it with the encoding UTF-8")]
    Utf16,
    #[error(
        "line {line} has a character in a legacy encoding, such as Windows-1252 (\"ANSI\"); \
         save it with the encoding UTF-8"
    )]
    Legacy { line: usize },
}

/// TOML is UTF-8 by definition, so any other encoding is named and not guessed at.
pub fn decode_text(bytes: Vec<u8>) -> Result<String, NotText> {
    // With no byte order mark, UTF-16 still shows by the zero half of its first character.
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=255, ..] | [1..=255, 0, ..] = bytes[..] {
        return Err(NotText::Utf16);
    }
    String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        NotText::Legacy { line: before.split(|&byte| byte == b'\n').count() }
    })
}
