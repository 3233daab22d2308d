//! From the bytes of a file to its text.

use std::borrow::Cow;

use super::{Fault, limits};

/// Decodes UTF-8, with or without a byte order mark, or UTF-16 with one.
///
/// What is invalid becomes U+FFFD, which the readers accept only in comments and strings.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    limits::check_file_size(bytes.len())?;
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(wrong_encoding("UTF-32")),
        [0xFF, 0xFE, rest @ ..] => Ok(utf16(rest, u16::from_le_bytes).into()),
        [0xFE, 0xFF, rest @ ..] => Ok(utf16(rest, u16::from_be_bytes).into()),
        [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            Err(wrong_encoding("UTF-16 without a byte order mark"))
        }
        [0x1F, 0x8B, ..] => Err(Fault::new(0, "the file is compressed with gzip; unpack it first")),
        // The strict check is several times faster than the lossy one.
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            Ok(str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::Borrowed))
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, half_unit) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(half_unit.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect()
}

fn wrong_encoding(encoding: &str) -> Fault {
    Fault::new(0, format!("the file seems to be in {encoding}; save it as UTF-8"))
}
