//! Draws a solution for a small board, then counts ever larger ones until a count takes a second.
//!
//! `cargo run --release --example count_queens`

use std::time::Duration;

use ferz_queens::{Error, Monitor, Queens};

fn main() -> Result<(), Error> {
    if let Some(board) = Queens::new(8).solve()? {
        println!("{board}");
    }

    let monitor = Monitor::new();
    for size in 1.. {
        match Queens::new(size).time_limit(Duration::from_secs(1)).monitor(&monitor).count() {
            Ok(count) => println!("{size:>2} queens: {count}"),
            Err(Error::Stopped(reason)) => {
                println!("{size:>2} queens: {reason} at {:.0}%", 100.0 * monitor.progress());
                break;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
