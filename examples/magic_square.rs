//! A magic square: the numbers from 1 to n², with one sum in every row, column and main diagonal.
//!
//! `cargo run --example magic_square`

use ferz_csp::{Error, Model, all_different, sum};

const SIDE: usize = 5;
const LARGEST: i64 = (SIDE * SIDE) as i64;
const MAGIC_SUM: i64 = SIDE as i64 * (LARGEST + 1) / 2;

/// The rows, columns and main diagonals of a square that is stored row by row.
fn lines<T: Copy>(cells: &[T]) -> impl Iterator<Item = [T; SIDE]> {
    let rows = (0..SIDE).map(|row| (row * SIDE, 1));
    let columns = (0..SIDE).map(|column| (column, SIDE));
    let diagonals = [(0, SIDE + 1), (SIDE - 1, SIDE - 1)];
    let line = |(first, stride)| std::array::from_fn(|step| cells[first + step * stride]);
    rows.chain(columns).chain(diagonals).map(line)
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let cells = model.int_vars(SIDE * SIDE, 1..=LARGEST);
    model.post(all_different(&cells));
    for line in lines(&cells) {
        model.post(sum(line).eq(MAGIC_SUM));
    }

    let numbers = model.solver()?.solve()?.expect("only side 2 has no square").values(&cells);
    for row in numbers.chunks(SIDE) {
        println!("{}", String::from_iter(row.iter().map(|number| format!("{number:3}"))));
    }
    println!("Every line adds up to {MAGIC_SUM}.");

    assert!((1..=LARGEST).all(|number| numbers.contains(&number)));
    assert!(lines(&numbers).all(|line| line.iter().sum::<i64>() == MAGIC_SUM));
    Ok(())
}
