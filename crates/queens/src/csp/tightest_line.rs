//! Branching on a crowded board: the row or column whose squares leave the least to search.
//!
//! Counting a line's free squares treats them as alike, but a queen that attacks much leaves a small
//! subtree, and most of all if it attacks rows and columns that have few squares left.

use ferz_csp::{Brancher, Fact, IntVar, Store};

use crate::{Rule, Square};

#[derive(Clone)]
pub(super) struct TightestLine {
    queens: Vec<IntVar>,
    /// The free squares of the open rows. Each has its row, column and diagonals, numbered as one.
    free: Vec<[u32; 4]>,
    /// For each row and column: first what each of its squares is worth, then the size of its tree.
    scores: Vec<f32>,
    /// For each line, what a queen on it takes from the rows and columns that it crosses.
    damage: Vec<f32>,
}

impl TightestLine {
    pub(super) fn new(queens: &[IntVar]) -> Self {
        let size = queens.len();
        let (scores, damage) = (vec![0.0; 2 * size], vec![0.0; 6 * size]);
        Self { queens: queens.to_vec(), free: Vec::new(), scores, damage }
    }

    fn survey(&mut self, store: &Store) {
        let size = self.queens.len();
        self.free.clear();
        self.scores.fill(0.0);
        for (row, &queen) in self.queens.iter().enumerate() {
            if store.value(queen).is_some() {
                continue;
            }
            for column in store.values(queen).map(|column| column as usize) {
                let [rising, falling] = Rule::Classic.diagonals(Square::new(row, column), size);
                let lines = [row, size + column, 2 * size + rising, 4 * size + falling];
                self.free.push(lines.map(|line| line as u32));
                self.scores[row] += 1.0;
                self.scores[size + column] += 1.0;
            }
        }
        self.scores.iter_mut().for_each(|squares| *squares = squares.powi(-2));
        self.damage.fill(0.0);
        for lines in &self.free {
            let [in_row, in_column] = [0, 1].map(|kind| self.scores[lines[kind] as usize]);
            let both = in_row + in_column;
            for (&line, loss) in lines.iter().zip([in_column, in_row, both, both]) {
                self.damage[line as usize] += loss;
            }
        }
    }

    /// A guess at the size of the tree below a queen on this square, in no particular unit.
    fn subtree(&self, lines: &[u32; 4]) -> f32 {
        let damage: f32 = lines.iter().map(|&line| self.damage[line as usize]).sum();
        (1.0 + damage / 2.0).powi(-8)
    }
}

impl Brancher for TightestLine {
    fn decide(&mut self, store: &Store) -> Option<Fact> {
        self.survey(store);
        self.scores.fill(0.0);
        for lines in &self.free {
            let subtree = self.subtree(lines);
            self.scores[lines[0] as usize] += subtree;
            self.scores[lines[1] as usize] += subtree;
        }
        // Positive floats are ordered as their bits are, and a line without a square comes last.
        let ranked =
            self.scores.iter().zip(0..).map(|(tree, line)| (tree.to_bits().wrapping_sub(1), line));
        let (_, tightest) = ranked.min()?;
        // The square that does the least damage is the likeliest to be part of a solution.
        let on_line = self.free.iter().filter(|lines| lines[..2].contains(&tightest));
        let &[row, column, ..] = on_line.max_by_key(|lines| self.subtree(lines).to_bits())?;
        Some(self.queens[row as usize].is(i64::from(column) - self.queens.len() as i64))
    }
}
