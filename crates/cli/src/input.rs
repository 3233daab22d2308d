//! The files that commands read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::status::Failure;

/// Reading stops here, so that an endless stream is refused before memory runs out.
const MAX_BYTES: u64 = 1 << 31;

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// How messages call the file.
pub(crate) fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".to_owned() } else { path.display().to_string() }
}

fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::Error(format!("cannot read {}: {error}", name(path)))
}

/// The whole file, or for `-`, standard input.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = open(path).and_then(|(source, size)| read_all(source, size));
    bytes.map_err(|error| unreadable(path, &error))
}

/// The whole file, decoded.
pub(crate) fn text(path: &Path) -> Result<String, Failure> {
    let bytes = open(path).and_then(|(source, size)| read_all(decode(source)?, size));
    let text = bytes.and_then(|bytes| String::from_utf8(bytes).map_err(io::Error::other));
    text.map_err(|error| unreadable(path, &error))
}

/// The file as UTF-8 text, as it comes.
pub(crate) fn stream(path: &Path) -> Result<impl BufRead + Send + use<>, Failure> {
    let source = open(path).and_then(|(source, _)| decode(source));
    source.map(BufReader::new).map_err(|error| unreadable(path, &error))
}

/// The file and its size, if that is known.
fn open(path: &Path) -> io::Result<(Box<dyn Read + Send>, u64)> {
    if is_standard_input(path) {
        return Ok((Box::new(io::stdin()), 0));
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    Ok((Box::new(file), size))
}

fn read_all(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than the limit of 2 GiB");
    if size > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// UTF-8 from UTF-8 or UTF-16, without a byte order mark. What is invalid becomes U+FFFD, so that
/// another encoding does no harm in a comment, and is named anywhere else.
fn decode(source: impl Read) -> io::Result<impl Read> {
    let mut source = BufReader::new(source);
    let encoding = match source.fill_buf()? {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err("it is in UTF-32; save it as UTF-8"),
        [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..] => {
            Err("it is compressed; unpack it, or save it as plain text")
        }
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => Ok(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => Ok(UTF_16BE),
        [0, 0, 0, 0, ..] | [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, ..] => Err("it is not text"),
        _ => Ok(UTF_8),
    };
    let encoding = encoding.map_err(io::Error::other)?;
    Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(source))
}
