//! The `ferz` command, as a user runs it.

mod fzn;
#[cfg(unix)]
mod long_counts;
#[cfg(unix)]
mod process;
mod puzzles;
mod queens;

use std::fmt::Write as _;
use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::thread;

macro_rules! assert_transcript {
    ($lines:expr) => {
        insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(crate::transcript(&$lines)) })
    };
}
use assert_transcript;

/// Runs `ferz` with `arguments`, which may begin with `FERZ_SIMD=…`.
fn ferz(arguments: &str, input: &[u8]) -> Output {
    let mut words = arguments.split(' ').filter(|&word| word != "ferz").peekable();
    let cap = words.next_if(|word| word.contains('=')).and_then(|word| word.split_once('='));
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferz"));
    command.env_clear().envs(cap).args(words);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    thread::scope(|scope| {
        // A command that refuses its arguments reads nothing.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    })
}

/// Runs each line, which may end with ` <<< INPUT`, and records it as a terminal would.
fn transcript(lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        let (arguments, input) = line.split_once(" <<< ").unwrap_or((line, ""));
        let output = ferz(arguments, input.as_bytes());
        write!(
            text,
            "$ {}\n{}",
            line.replace('\n', "\n> ").trim_end(),
            String::from_utf8(output.stdout).unwrap()
        )
        .unwrap();
        for error in String::from_utf8(output.stderr).unwrap().lines() {
            writeln!(text, "{}", format!("! {error}").trim_end()).unwrap();
        }
        writeln!(text, "[{}]\n", output.status.code().unwrap()).unwrap();
    }
    text
}
