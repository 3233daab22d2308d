//! Pipes and signals. The searches here would run for years, so a fault shows as a hang.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Command, Stdio};

/// Starts `ferz`, and reads until `delimiter` to be sure that it is under way.
fn start(arguments: &str, delimiter: u8) -> (Child, BufReader<ChildStdout>, Vec<u8>) {
    let mut child = ferz(arguments).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let mut beginning = Vec::new();
    stdout.read_until(delimiter, &mut beginning).unwrap();
    (child, stdout, beginning)
}

fn ferz(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferz"));
    command.args(arguments.split(' ')).stderr(Stdio::piped());
    command
}

pub(super) fn send(signal: &str, child: &Child) {
    let kill = format!("kill -s {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// The exit status and standard error.
fn finish(child: Child) -> (Option<i32>, String) {
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for threads in [1, 2] {
        let arguments = format!("queens all 25 --format list --threads {threads}");
        let (child, stdout, first_line) = start(&arguments, b'\n');
        assert!(first_line.starts_with(b"1 3 5 2 4 9 11 13 15 19 "));
        drop(stdout);
        assert_eq!(finish(child), (Some(0), String::new()));
    }
}

#[test]
fn a_signal_leaves_a_well_formed_list_that_is_called_partial() {
    for signal in ["INT", "TERM"] {
        let (child, mut stdout, mut json) = start("queens all 20 --format json", b']');
        send(signal, &child);
        stdout.read_to_end(&mut json).unwrap();
        let boards = serde_json::from_slice::<Vec<Vec<String>>>(&json).unwrap().len();
        let message =
            format!("stopped: the search was cancelled; the list is partial ({boards} printed)\n");
        assert_eq!(finish(child), (Some(3), message));
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::time::Duration;
    use std::{fs, thread};

    use super::*;

    fn wait_for(child: &Child, file: &str, condition: impl Fn(&str) -> bool) {
        while !condition(&fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap()) {
            thread::sleep(Duration::from_millis(5));
        }
    }

    #[test]
    fn a_signal_stops_a_count_without_a_number() {
        const SIGTERM_BIT: u64 = 1 << 14;
        let mut child = ferz("queens count 25").stdout(Stdio::piped()).spawn().unwrap();
        wait_for(&child, "status", |status| {
            let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:\t")).unwrap();
            u64::from_str_radix(caught, 16).unwrap() & SIGTERM_BIT != 0
        });
        send("TERM", &child);
        assert_eq!(child.stdout.take().unwrap().read(&mut [0]).unwrap(), 0);
        let (status, message) = finish(child);
        assert_eq!(status, Some(3));
        assert!(message.contains("the count is partial"), "{message}");
    }

    #[test]
    fn a_signal_ends_a_list_that_nobody_reads() {
        let (child, _unread, _) = start("queens all 20 --threads 1", b'\n');
        // The main thread sleeps only when the pipe is full.
        wait_for(&child, "status", |status| status.contains("State:\tS"));
        send("TERM", &child);
        assert_eq!(finish(child).0, Some(3));
    }

    #[test]
    fn a_full_disk_is_an_error() {
        let full = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        let (status, message) = finish(ferz("queens count 8").stdout(full).spawn().unwrap());
        assert_eq!(status, Some(2));
        assert!(message.starts_with("error: cannot write the output: "), "{message}");
    }
}
