//! Eight queens on the general engine: draws one solution, and counts them all.
//!
//! `cargo run --example queens`

use ferz_csp::{Error, Model, all_different};

const SIZE: usize = 8;

/// OEIS A000170.
const PUBLISHED_COUNT: u64 = 92;

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    // A variable for each row holds its queen's column, so no two queens can share a row.
    let queens = model.int_vars(SIZE, 0..SIZE as i64);
    model.post(all_different(&queens));
    model.post(all_different(queens.iter().zip(0..).map(|(&column, row)| column + row)));
    model.post(all_different(queens.iter().zip(0..).map(|(&column, row)| column - row)));

    let mut solver = model.solver()?;
    let columns = solver.solve()?.expect("eight queens fit").values(&queens);
    for (row, &queen) in columns.iter().enumerate() {
        let squares = (0..SIZE as i64).map(|column| if column == queen { 'Q' } else { '.' });
        println!("{}", String::from_iter(squares));
        for (&above, distance) in columns[..row].iter().rev().zip(1..) {
            assert!(above != queen && above.abs_diff(queen) != distance, "row {row} is attacked");
        }
    }

    let count = solver.count()?;
    println!("one of {count} solutions");
    assert_eq!(count, PUBLISHED_COUNT);
    Ok(())
}
