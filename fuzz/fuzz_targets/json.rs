//! Any bytes that open a JSON object: the JSON reader.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    if !bytes.trim_ascii_start().starts_with(b"{") {
        return Corpus::Reject;
    }
    ferz_fuzz::check(bytes);
    Corpus::Keep
});
