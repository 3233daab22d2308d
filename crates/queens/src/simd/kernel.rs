//! Counts the solutions of a masked board, with no branch that depends on a board.
//!
//! Each row has a stack of the partial boards that reach it. A pass takes a batch from the top of
//! one stack, and every board of it tries one more square. The children that look alive go on the
//! next row's stack, and the parents with squares left go back.

use std::array;

use fearless_simd::{Simd, SimdInt, dispatch};

use super::open_rows::{OpenRows, Row};
use super::stack::{BATCH, Boards, Stack, Word};
use crate::Limit;
use crate::monitor::Effort;
use crate::run::Run;

/// A child is kept only if it has a safe square in each of this many rows below it.
const LOOKAHEAD: usize = 3;

const NODES_BETWEEN_CHECKS: u64 = 1 << 18;

/// The stacks of one thread, kept from one count to the next.
#[derive(Default)]
pub(super) struct Kernel {
    narrow: Vec<Stack<u16>>,
    wide: Vec<Stack<u32>>,
}

impl Kernel {
    /// The solutions that have each row's queen within that row's mask. At most 32 rows.
    pub(super) fn count(&mut self, allowed: &[u32], run: &Run) -> Result<u128, Limit> {
        self.count_until(u128::MAX, allowed, run)
    }

    /// Whether there is such a solution.
    pub(super) fn any(&mut self, allowed: &[u32], run: &Run) -> Result<bool, Limit> {
        Ok(self.count_until(1, allowed, run)? > 0)
    }

    fn count_until(&mut self, enough: u128, allowed: &[u32], run: &Run) -> Result<u128, Limit> {
        match OpenRows::new(allowed) {
            None => Ok(0),
            Some(board) if board.rows.is_empty() => Ok(1),
            Some(board) => dispatch!(run.level, simd => self.count_with(simd, &board, enough, run)),
        }
    }

    #[inline(always)]
    fn count_with<S: Simd>(
        &mut self,
        simd: S,
        board: &OpenRows,
        enough: u128,
        run: &Run,
    ) -> Result<u128, Limit> {
        // Half the bits give twice the lanes. Inside a border, that serves up to n = 18.
        if board.span() <= u16::BITS {
            search::<S, S::u16s>(simd, &mut self.narrow, board, enough, run)
        } else {
            search::<S, S::u32s>(simd, &mut self.wide, board, enough, run)
        }
    }
}

/// Schedules the passes: deepest full batch first, which bounds the stacks and keeps the vectors
/// full. Only the topmost row that still has boards is worked on with less than a batch.
#[inline(always)]
fn search<S: Simd, V: SimdInt<S, Element: Word>>(
    simd: S,
    stacks: &mut Vec<Stack<V::Element>>,
    board: &OpenRows,
    enough: u128,
    run: &Run,
) -> Result<u128, Limit> {
    let rows = &board.rows[..];
    let last = rows.len() - 1;
    if stacks.len() < rows.len() {
        stacks.resize(rows.len(), Stack::new());
    }
    stacks.iter_mut().for_each(|stack| stack.len = 0);
    stacks[0].start(board.vacant, rows[0].allowed);

    let mut solutions = 0;
    let mut effort = Effort::default();
    let (mut topmost, mut row) = (0, 0);
    while topmost < last {
        let [parents, children, ..] = &mut stacks[row..] else { unreachable!("row < last") };
        if children.len >= BATCH {
            row += 1;
        } else if row > topmost && parents.len < BATCH {
            row -= 1;
        } else if parents.len == 0 {
            topmost += 1;
            row += 1;
        } else {
            pass::<S, V>(simd, parents, children, &rows[row..], &mut effort);
            if row + 1 == last {
                // One column is left for the last row, and the lookahead found it safe.
                solutions += std::mem::take(&mut children.len) as u128;
                if solutions >= enough {
                    break;
                }
            }
            if effort.nodes >= NODES_BETWEEN_CHECKS {
                run.report(&mut effort);
                run.check()?;
            }
        }
    }
    run.report(&mut effort);
    Ok(solutions)
}

/// Each of the top boards of `parents` tries its leftmost untried square of `rows[0]`.
#[inline(always)]
fn pass<S: Simd, V: SimdInt<S, Element: Word>>(
    simd: S,
    parents: &mut Stack<V::Element>,
    children: &mut Stack<V::Element>,
    rows: &[Row],
    effort: &mut Effort,
) {
    let zero = V::splat(simd, Word::truncate(0));
    // Near the bottom, the last row is looked at more than once.
    let below: [Row; LOOKAHEAD] = array::from_fn(|step| rows[(step + 1).min(rows.len() - 1)]);
    let distances = below.map(|row| row.index - rows[0].index);
    let mut allowed = [zero; LOOKAHEAD];
    for step in 0..LOOKAHEAD {
        allowed[step] = V::splat(simd, Word::truncate(below[step].allowed));
    }

    let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
    let (mut parents_len, mut children_len) = (start, children.len);
    parents.pad(V::LEN);
    let mut at = start;
    let mut next = parents.load::<S, V>(simd, at);
    while at < end {
        at += V::LEN;
        // Loaded a turn early, or it waits for the addresses of the stores: nearly half the time.
        let parent = std::mem::replace(&mut next, parents.load(simd, at));
        let queen = parent.untried & (zero - parent.untried);
        let untried = parent.untried ^ queen;
        parents_len += parents.store(parents_len, Boards { untried, ..parent }, untried);

        let placed = Boards {
            vacant: parent.vacant ^ queen,
            rising: parent.rising | queen,
            falling: parent.falling | queen,
            untried,
        };
        let child = descend(placed, distances[0], allowed[0]);
        let mut fewest = child.untried;
        for step in 1..LOOKAHEAD {
            fewest = fewest.min(descend(placed, distances[step], allowed[step]).untried);
        }
        children_len += children.store(children_len, child, fewest);
    }

    effort.nodes += (end - start) as u64;
    effort.failures += (end - start - (children_len - children.len)) as u64;
    (parents.len, children.len) = (parents_len, children_len);
}

/// The boards as the row `distance` further down sees them.
#[inline(always)]
fn descend<S: Simd, V: SimdInt<S>>(boards: Boards<V>, distance: u32, allowed: V) -> Boards<V> {
    let (rising, falling) = (boards.rising >> distance, boards.falling << distance);
    let untried = boards.vacant & !(rising | falling) & allowed;
    Boards { vacant: boards.vacant, rising, falling, untried }
}

#[cfg(test)]
mod tests;
