//! Depth-first search that can be paused and resumed.

use super::Attacks;
use crate::monitor::Effort;

/// A walk pauses when its unreported effort is this great, so that the caller looks at the limits.
const NODES_BETWEEN_PAUSES: u64 = 1 << 12;

/// Why [`Walk::advance`] returned.
pub(super) enum Step {
    /// [`Walk::columns`] has the next placement.
    Found,
    Paused,
    Finished,
}

/// Visits in lexicographic order every way to fill the first rows of a board.
pub(super) struct Walk<A: Attacks> {
    size: usize,
    attacks: A,
    /// For each filled row, its queen's square and the squares left to try there.
    filled: Vec<(A::Square, A::Untried)>,
    /// The rows above this one are given, and never taken back.
    first_row: usize,
    /// The first empty row.
    row: usize,
    untried: A::Untried,
    /// The placement on the board is complete, and has been reported.
    reported: bool,
    pub(super) effort: Effort,
}

impl<A: Attacks> Walk<A> {
    /// A walk over the solutions.
    pub(super) fn new(size: usize) -> Self {
        Self::over_rows(size, size)
    }

    /// A walk over the placements of the first `rows` rows.
    pub(super) fn over_rows(size: usize, rows: usize) -> Self {
        let (attacks, untried) = A::new(size);
        let filled = vec![(A::Square::default(), untried); rows];
        let effort = Effort::default();
        Self { size, attacks, filled, first_row: 0, row: 0, untried, reported: false, effort }
    }

    /// A walk over the solutions that begin with the placement just found.
    pub(super) fn completions(&self) -> Self
    where
        A: Clone,
    {
        let mut filled = self.filled.clone();
        filled.resize(self.size, (A::Square::default(), self.untried));
        let (attacks, effort) = (self.attacks.clone(), Effort::default());
        Self { attacks, filled, first_row: self.row, reported: false, effort, ..*self }
    }

    pub(super) fn advance(&mut self) -> Step {
        // Copies, so that they stay in registers.
        let (mut row, mut untried) = (self.row, self.untried);
        let (mut nodes, mut failures) = (0, 0);
        let mut just_placed = false;
        let filled = &mut self.filled[..];

        let step = loop {
            if row == filled.len() {
                self.reported = !self.reported;
                if self.reported {
                    break Step::Found;
                }
            } else if let Some(square) = self.attacks.next_safe(row, &mut untried) {
                filled[row] = (square, untried);
                untried = self.attacks.place(row, square, &untried);
                row += 1;
                nodes += 1;
                just_placed = true;
                continue;
            }
            if row == self.first_row {
                break Step::Finished;
            }
            failures += u64::from(just_placed);
            just_placed = false;
            row -= 1;
            self.attacks.lift(row, filled[row].0);
            untried = filled[row].1;
            if self.effort.nodes + nodes >= NODES_BETWEEN_PAUSES {
                break Step::Paused;
            }
        };

        (self.row, self.untried) = (row, untried);
        self.effort.nodes += nodes;
        self.effort.failures += failures;
        step
    }

    pub(super) fn columns(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.filled[..self.row].iter().map(|&(square, _)| A::column(square))
    }

    /// The share of the walk that is done: the columns, read as the digits of a fraction.
    pub(super) fn progress(&self) -> f64 {
        self.columns().rfold(0.0, |rest, column| (column as f64 + rest) / self.size as f64)
    }
}
