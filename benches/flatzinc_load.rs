//! Reads and compiles generated FlatZinc of two sizes, to show the speed and that it is linear:
//! `cargo bench --bench flatzinc_load`.

use std::fmt::Write;
use std::process::Command;
use std::time::Duration;

use ferz_flatzinc::{Error, Options, Problem};
use ferz_workspace::{number_argument, peak_megabytes, run, time};

/// Text as MiniZinc writes it, of about `megabytes`.
fn generate(megabytes: usize) -> Result<String, std::fmt::Error> {
    let (count, mut text) = (megabytes * 1_000_000 / 430, String::new());
    for at in 0..count {
        writeln!(text, "var 0..200: X_INTRODUCED_{at}_ :: output_var;")?;
        writeln!(text, "var bool: B_INTRODUCED_{at}_ ::var_is_introduced :: is_defined_var;")?;
    }
    for at in 0..count {
        let [x, y, z] =
            [at, (at + 1) % count, (at * 7 + 3) % count].map(|at| format!("_INTRODUCED_{at}_"));
        writeln!(text, "constraint int_lin_le([2,-3,1],[X{x},X{y},X{z}],40);")?;
        writeln!(text, "constraint int_le_reif(X{x},X{z},B{x}):: defines_var(B{x});")?;
        writeln!(text, "constraint bool_clause([B{x},B{y}],[B{z}]);")?;
    }
    Ok(text + "solve satisfy;\n")
}

fn load(megabytes: usize) -> Result<(), Error> {
    let text = generate(megabytes).expect("a string takes any text");
    let (problem, reading) = time(|| Problem::parse(&text));
    let (problem, mut options) = (problem?, Options::default());
    options.time_limit = Some(Duration::ZERO);
    let (outcome, compiling) = time(|| problem.run(&options, std::io::sink()));
    let (size, reading) = (text.len() as f64 / 1e6, reading.as_secs_f64());
    let memory = peak_megabytes().unwrap_or(0);
    println!(
        "{size:.0} MB: read and posted in {reading:.2} s ({:.0} MB/s), compiled in {:.2} s, {memory} MB",
        size / reading,
        compiling.as_secs_f64()
    );
    outcome.map(drop)
}

fn main() -> Result<(), Error> {
    // Each size gets a process of its own, so that the peak memory is its own.
    number_argument().map_or_else(
        || {
            let this = std::env::current_exe()?;
            ["5", "50", "200"]
                .iter()
                .for_each(|size| println!("{}", run(Command::new(&this).arg(size))));
            Ok(())
        },
        load,
    )
}
