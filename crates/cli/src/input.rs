//! The files that commands read.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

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

/// The whole file, or for `-`, standard input.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let too_large = || io::Error::other("it is larger than the limit of 2 GiB");
    let read_all = |source: &mut dyn Read, size: u64| {
        if size > MAX_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize);
        source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
    };
    let bytes = if is_standard_input(path) {
        read_all(&mut io::stdin(), 0)
    } else {
        File::open(path).and_then(|file| read_all(&mut &file, file.metadata()?.len()))
    };
    bytes.map_err(|error| Failure::Error(format!("cannot read {}: {error}", name(path))))
}
