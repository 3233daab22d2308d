//! Counting up to symmetry, by Burnside's lemma.
//!
//! The number of classes is the mean number of solutions that each of the eight symmetries leaves
//! unchanged. No reflection leaves one unchanged, since a queen and its mirror image attack each
//! other. The few solutions that a rotation leaves unchanged are cheap to visit, and those of any
//! rule are among the classic ones.

use crate::run::Run;
use crate::{Board, Limit};

/// The number of classes among `all` solutions.
pub(crate) fn count(all: u128, run: &Run) -> Result<u128, Limit> {
    if run.size < 2 || all == 0 {
        return Ok(all);
    }
    let mut search =
        HalfTurnSearch { run, columns: vec![0; run.size], half_turn: 0, quarter_turn: 0 };
    let mut taken = Lines::default();
    if run.size % 2 == 1 {
        let centre = run.size / 2;
        search.columns[centre] = centre;
        taken = Lines::through(centre, centre, run.size);
    }
    search.extend(0, taken)?;
    Ok((all + search.half_turn + 2 * search.quarter_turn) / 8)
}

/// Sets of columns and diagonals, which fit a word each up to n = 32.
#[derive(Clone, Copy, Default)]
struct Lines([u64; 3]);

impl Lines {
    fn through(row: usize, column: usize, size: usize) -> Self {
        Self([column, row + column, row + size - 1 - column].map(|line| 1 << line))
    }

    /// The union, unless the two share a line.
    fn join(self, other: Self) -> Option<Self> {
        let disjoint = (0..3).all(|kind| self.0[kind] & other.0[kind] == 0);
        disjoint.then(|| Self([0, 1, 2].map(|kind| self.0[kind] | other.0[kind])))
    }
}

/// Visits the solutions that a half turn leaves unchanged, by placing queens in opposite pairs.
struct HalfTurnSearch<'a> {
    run: &'a Run,
    columns: Vec<usize>,
    half_turn: u128,
    quarter_turn: u128,
}

impl HalfTurnSearch<'_> {
    /// The rows at the bottom of the tree, whose search is too short to look at the limits.
    const UNCHECKED_ROWS: usize = 4;

    fn extend(&mut self, row: usize, taken: Lines) -> Result<(), Limit> {
        let size = self.run.size;
        let last = size - 1;
        if row == size / 2 {
            if Board::new(self.columns.iter().copied()).check(self.run.rule).is_err() {
                return Ok(());
            }
            let turns_into_itself = |row| self.columns[self.columns[row]] == last - row;
            self.quarter_turn += u128::from((0..size).all(turns_into_itself));
            self.half_turn += 1;
            return Ok(());
        }
        if row + Self::UNCHECKED_ROWS < size / 2 {
            self.run.check()?;
        }
        for column in 0..size {
            let opposite = Lines::through(last - row, last - column, size);
            let with_queen = taken.join(Lines::through(row, column, size));
            if let Some(taken) = with_queen.and_then(|taken| taken.join(opposite)) {
                self.columns[row] = column;
                self.columns[last - row] = last - column;
                self.extend(row + 1, taken)?;
            }
        }
        Ok(())
    }
}
