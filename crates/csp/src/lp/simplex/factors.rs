//! The inverse of a sparse basis, as a product of elementary matrices: those of its LU factors, and
//! one more for each pivot since (Suhl and Suhl, 1990).

use std::ops::Range;

use super::{NEGLIGIBLE, ROUNDING};
use crate::engine::propagate::Lists;

/// A pivot is at least this share of the greatest entry that could be one.
const THRESHOLD: f64 = 0.1;
const SINGULAR: f64 = 1e-9;

type Entry = (u32, f64);

/// Each matrix divides one entry of a vector by its pivot, and takes multiples of that from others.
#[derive(Clone, Debug, Default)]
pub(super) struct Factors {
    pivots: Vec<Entry>,
    others: Lists<Entry>,
    /// The other entries of U by rows, so that the transposed solve too can skip zeros.
    upper_rows: Lists<Entry>,
    /// The places of the matrices of U.
    upper: Range<usize>,
    slack_rows: Vec<u32>,
    /// The size before any update.
    fresh_size: usize,
}

impl Factors {
    /// Factorises the identity with `columns` in place of the unit columns of the rows that are open.
    /// It also returns the row that each column takes, which is none if it depends on the others, and
    /// the work.
    pub(super) fn new(
        columns: &Lists<Entry>,
        mut is_open: Vec<bool>,
    ) -> (Self, Vec<Option<u32>>, usize) {
        let (mut lower, mut upper, mut places) =
            (Self::default(), Self::default(), vec![None; columns.len()]);
        let (order, nucleus, counts) = order(columns, &is_open);
        lower.slack_rows =
            (0..is_open.len() as u32).filter(|&row| !is_open[row as usize]).collect();
        let (mut vector, mut touched, mut work) =
            (vec![0.0; is_open.len()], Vec::new(), 8 * columns.total());
        let mut first_filling = usize::MAX;
        for (rank, (column, wanted)) in order.into_iter().enumerate() {
            first_filling = if rank == nucleus { lower.pivots.len() } else { first_filling };
            touched.clear();
            for &(row, weight) in &columns[column] {
                vector[row as usize] = weight;
                touched.push(row);
            }
            for (&(row, _), others) in
                lower.pivots.iter().zip(lower.others.iter()).skip(first_filling)
            {
                let factor = vector[row as usize];
                for &(other, weight) in
                    others.iter().take(if factor == 0.0 { 0 } else { usize::MAX })
                {
                    touched.extend((vector[other as usize] == 0.0).then_some(other));
                    vector[other as usize] -= factor * weight;
                    work += 1;
                }
                work += 1;
            }
            let entries =
                touched.iter().map(|&row| (row, std::mem::take(&mut vector[row as usize])));
            let (open, closed): (Vec<Entry>, Vec<Entry>) = entries
                .filter(|entry| entry.1.abs() > NEGLIGIBLE)
                .partition(|entry| is_open[entry.0 as usize]);
            let least =
                open.iter().fold(SINGULAR, |least, entry| least.max(THRESHOLD * entry.1.abs()));
            let stable = open
                .iter()
                .filter(|entry| wanted.map_or(entry.1.abs() >= least, |row| row == entry.0));
            let Some(&(row, pivot)) = stable.min_by_key(|entry| counts[entry.0 as usize]) else {
                continue;
            };
            (is_open[row as usize], places[column]) = (false, Some(row));
            if open.len() > 1 {
                let below = open.iter().filter(|entry| entry.0 != row);
                lower.push((row, 1.0), below.map(|&(other, weight)| (other, weight / pivot)));
            }
            upper.push((row, pivot), closed.into_iter());
        }
        lower.upper = lower.pivots.len()..lower.pivots.len() + upper.pivots.len();
        let entries =
            upper.pivots.iter().zip(upper.others.iter()).flat_map(|(&(own, _), others)| {
                others.iter().map(move |&(row, weight)| (row as usize, (own, weight)))
            });
        lower.upper_rows = Lists::grouped(is_open.len(), entries);
        for place in (0..upper.pivots.len()).rev() {
            lower.push(upper.pivots[place], upper.others[place].iter().copied());
        }
        lower.fresh_size = lower.size();
        (lower, places, work)
    }

    fn push(&mut self, pivot: Entry, others: impl Iterator<Item = Entry>) {
        self.pivots.push(pivot);
        self.others.push(others);
    }

    /// About the work of one solve.
    pub(super) fn size(&self) -> usize {
        2 * self.pivots.len() + self.others.total()
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.size() == self.fresh_size
    }

    /// Whether the updates have made solving so slow that it pays to factorise again.
    pub(super) fn is_stale(&self, rows: usize) -> bool {
        self.size() > 3 * self.fresh_size + 16 * rows
    }

    /// Puts the column whose solution is `solved` in place of the one at `place`.
    pub(super) fn update(&mut self, place: usize, solved: &[f64]) {
        let entries = (0..).zip(solved.iter().copied());
        let others = entries.filter(|entry| entry.1.abs() > NEGLIGIBLE && entry.0 != place as u32);
        self.push((place as u32, solved[place]), others);
    }

    /// Multiplies the column `vector` by the inverse, and returns the work.
    pub(super) fn solve(&self, vector: &mut [f64]) -> usize {
        let pivots = self.pivots.iter().enumerate();
        pivots.map(|(place, &pivot)| spread(vector, pivot, || &self.others[place])).sum()
    }

    /// Multiplies the row `vector` by the inverse, and returns the work.
    pub(super) fn solve_transposed(&self, vector: &mut [f64]) -> usize {
        let mut work = self.gather(self.upper.end..self.pivots.len(), vector);
        // The rows of the slacks have no matrix, and come first in U.
        let slacks = self.slack_rows.iter().map(|&row| (row, 1.0));
        for pivot in slacks.chain(self.pivots[self.upper.clone()].iter().rev().copied()) {
            work += spread(vector, pivot, || &self.upper_rows[pivot.0 as usize]);
        }
        work + self.gather(0..self.upper.start, vector)
    }

    /// Multiplies the row `vector` by the matrices at `places`, and returns the work.
    fn gather(&self, places: Range<usize>, vector: &mut [f64]) -> usize {
        for (place, (row, pivot)) in places.clone().rev().map(|place| (place, self.pivots[place])) {
            let others =
                self.others[place].iter().map(|&(other, weight)| weight * vector[other as usize]);
            vector[row as usize] = (vector[row as usize] - others.sum::<f64>()) / pivot;
        }
        4 * places.len() + self.others.start(places.end) - self.others.start(places.start)
    }
}

/// Divides an entry by its pivot, and takes multiples of that from the others. It returns the work.
#[inline]
fn spread<'a>(
    vector: &mut [f64],
    (row, pivot): Entry,
    others: impl FnOnce() -> &'a [Entry],
) -> usize {
    if vector[row as usize].abs() <= ROUNDING {
        vector[row as usize] = 0.0;
        return 1;
    }
    let (factor, others) = (vector[row as usize] / pivot, others());
    vector[row as usize] = factor;
    others.iter().for_each(|&(other, weight)| vector[other as usize] -= factor * weight);
    8 + others.len()
}

/// A column, and its row if that is decided.
type Pivot = (usize, Option<u32>);

/// The order of the columns, of which those before the returned number are triangular and come with
/// their rows. The rest, the nucleus, has its short columns first. It also counts the entries that
/// the nucleus has in each row.
fn order(columns: &Lists<Entry>, is_open: &[bool]) -> (Vec<Pivot>, usize, Vec<u32>) {
    let entries = columns.iter().enumerate().flat_map(|(column, entries)| {
        entries
            .iter()
            .filter(|entry| is_open[entry.0 as usize])
            .map(move |entry| [column, entry.0 as usize])
    });
    let sizes = [columns.len(), is_open.len()];
    // The first of each pair is about columns, and the second about rows.
    let crossed = [0, 1].map(|kind| {
        Lists::grouped(sizes[kind], entries.clone().map(|ends| (ends[kind], ends[1 - kind])))
    });
    let mut counts =
        [0, 1].map(|kind| Vec::from_iter(crossed[kind].iter().map(|line| line.len() as u32)));
    let (mut is_taken, mut order) = (sizes.map(|size| vec![false; size]), Vec::new());
    for (kind, other) in [(0, 1), (1, 0)] {
        let mut singles = Vec::from_iter((0..sizes[kind]).filter(|&line| counts[kind][line] == 1));
        while let Some(line) = singles.pop() {
            let partner = crossed[kind][line].iter().find(|&&partner| !is_taken[other][partner]);
            let Some(&partner) = partner.filter(|_| !is_taken[kind][line]) else { continue };
            (is_taken[kind][line], is_taken[other][partner]) = (true, true);
            order.push(if kind == 0 {
                (line, Some(partner as u32))
            } else {
                (partner, Some(line as u32))
            });
            for &crossing in &crossed[other][partner] {
                counts[kind][crossing] -= 1;
                singles.extend((counts[kind][crossing] == 1).then_some(crossing));
            }
        }
    }
    let (triangular, [lengths, counts]) = (order.len(), counts);
    order.extend((0..sizes[0]).filter(|&column| !is_taken[0][column]).map(|column| (column, None)));
    order[triangular..].sort_by_key(|found| lengths[found.0]);
    (order, triangular, counts)
}
