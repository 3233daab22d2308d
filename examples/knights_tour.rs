//! A closed knight's tour: a knight visits every square of a chessboard once, and returns.
//!
//! `cargo run --example knights_tour`

use ferz_csp::{Domain, Error, Model, circuit};

const SIDE: i64 = 8;
const SQUARES: i64 = SIDE * SIDE;

/// Squares are numbered row by row.
fn is_knight_move(from: i64, to: i64) -> bool {
    let (rows, columns) = (from / SIDE - to / SIDE, from % SIDE - to % SIDE);
    (rows * columns).abs() == 2
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let moves = |from| Domain::from_iter((0..SQUARES).filter(|&to| is_knight_move(from, to)));
    let successors: Vec<_> = (0..SQUARES).map(|from| model.int_var(moves(from))).collect();
    model.post(circuit(&successors));

    let next = model.solver()?.solve()?.expect("a chessboard has a tour").values(&successors);
    let mut visits = [0; SQUARES as usize];
    let mut square = 0;
    for step in 1..=SQUARES {
        assert_eq!(visits[square as usize], 0, "square {square} is visited twice");
        assert!(is_knight_move(square, next[square as usize]));
        visits[square as usize] = step;
        square = next[square as usize];
    }
    assert_eq!(square, 0, "the tour is closed");

    for row in visits.chunks(SIDE as usize) {
        println!("{}", String::from_iter(row.iter().map(|step| format!("{step:3}"))));
    }
    Ok(())
}
