//! Joins the Rust blocks of the tutorial into the one program that they are, for `cargo test`.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=docs/tutorial.md");
    let page = fs::read_to_string("docs/tutorial.md")?;
    let blocks: String = page.split("```").filter_map(|block| block.strip_prefix("rust")).collect();
    let test = format!("```\nfn main() -> Result<(), ferz_csp::Error> {{{blocks}Ok(())\n}}\n```");
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("tutorial.md"), test)
}
