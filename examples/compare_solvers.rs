//! Times each way of counting queens on one board.
//!
//! `cargo run --release --example compare_solvers`

use ferz_queens::{Comparison, Error, Timing};

fn main() -> Result<(), Error> {
    for timing in Comparison::new().run(11)? {
        match timing {
            Timing { method, count: Some(count), speed: Some(speed), .. } => {
                println!("{method:<8} counts {count}, at {speed:.1} times the speed of scan");
            }
            Timing { method, .. } => println!("{method:<8} or scan ran out of time"),
        }
    }
    Ok(())
}
