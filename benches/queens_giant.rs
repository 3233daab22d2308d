//! Times one solution of a giant board, and its check.
//!
//! `cargo bench --bench queens_giant`

use ferz_queens::{Error, Method, Queens, Rule};
use ferz_workspace::{peak_megabytes, time};

fn main() -> Result<(), Error> {
    println!("method   rule              n      solve      check   peak memory so far");
    for (method, rule, size) in [
        (Method::Csp, Rule::Classic, 1000),
        (Method::Local, Rule::Classic, 1_000_000),
        (Method::Local, Rule::Knight, 1_000_000),
        (Method::Formula, Rule::Classic, 100_000_000),
        (Method::Formula, Rule::Toroidal, 100_000_001),
        (Method::Local, Rule::Classic, 100_000_000),
    ] {
        let (board, solving) = time(|| Queens::new(size).method(method).rule(rule).solve());
        let board = board?.expect("there is a solution");
        let (verdict, checking) = time(|| board.check(rule));
        assert_eq!((board.size(), verdict), (size, Ok(())));
        let [solving, checking] = [solving, checking].map(|time| time.as_secs_f64());
        let memory = peak_megabytes().unwrap_or(0);
        println!(
            "{method:<8} {rule:<9} {size:>9} {solving:>8.3} s {checking:>8.3} s {memory:>7} MB"
        );
    }
    Ok(())
}
