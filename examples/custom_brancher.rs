//! A search order of your own: n-queens from the middle of the board outwards.
//!
//! `cargo run --example custom_brancher`

use ferz_csp::{Brancher, Branching, Error, Fact, IntVar, Model, Store, all_different};

const SIZE: i64 = 24;

/// Takes the row with the fewest safe squares, and prefers rows and columns near the middle, where
/// a queen attacks the most squares.
#[derive(Clone)]
struct MiddleOut {
    queens: Vec<IntVar>,
}

impl Brancher for MiddleOut {
    fn decide(&mut self, store: &Store) -> Option<Fact> {
        let off_centre = |line: i64| line.abs_diff(SIZE / 2);
        let open = self.queens.iter().zip(0..).filter(|&(queen, _)| store.value(queen).is_none());
        let (queen, _) = open.min_by_key(|&(queen, row)| (store.size(queen), off_centre(row)))?;
        let column = store.values(queen).min_by_key(|&column| off_centre(column))?;
        Some(queen.is(column))
    }
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let queens = model.int_vars(SIZE as usize, 0..SIZE);
    for slope in [0, 1, -1] {
        model.post(all_different(queens.iter().zip(0..).map(|(&queen, row)| queen + slope * row)));
    }

    let mut solver = model.solver()?;
    let mut nodes_with = |name: &str, branching| -> Result<u64, Error> {
        let columns = solver.branch(branching).solve()?.expect("the queens fit").values(&queens);
        for (row, &queen) in columns.iter().enumerate() {
            for (&above, distance) in columns[..row].iter().rev().zip(1..) {
                assert!(above != queen && above.abs_diff(queen) != distance, "{columns:?}");
            }
        }
        let nodes = solver.statistics().nodes;
        println!("{name}: {nodes} nodes to find {columns:?}");
        Ok(nodes)
    };
    let plain = nodes_with("input order", Branching::input_order(&queens))?;
    let custom = nodes_with("middle out", Branching::custom(MiddleOut { queens: queens.clone() }))?;
    assert!(custom < plain, "the heuristic should save work");
    Ok(())
}
