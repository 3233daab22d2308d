//! `join`: counts in bulk, without visiting solutions. `docs/counting.md` derives it.
//!
//! Queens on different colours share no diagonal, so the count is a sum, over the rows and columns
//! of the white queens, of White's placements times Black's. Each colour is two [`quarter`]s, whose
//! placements the [`kernel`] or the [`sieve`] pairs up. The [`split`] says which terms stand for which.

mod bitsets;
mod groups;
mod half;
mod kernel;
mod lines;
mod plan;
mod probes;
mod quarter;
mod room;
mod sieve;
mod signatures;
mod split;
mod table;
mod term;

use half::Half;
use plan::Plan;
use quarter::Placement;
use split::Split;
use term::Workspace;

use crate::Limit;
use crate::run::Run;
use crate::tasks::{Counter, Tasks};

/// Beyond it, a quarter could have more queens than the counters are proved for.
pub(crate) const MAX_SIZE: usize = 30;

/// How much a thread keeps of the odd rows' placements, for its next task. Where that is too little,
/// listing them again costs little beside joining them.
const CACHE_BYTES: usize = 48 << 20;

/// No task has more sets of odd rows, so a small board cannot fill the cache.
const MOST_CACHED_HALVES: u64 = 32;

/// What a placement of the largest quarter costs, with room to spare: as a list, in groups, as probes
/// and as bitsets, and the other colour's share.
const BYTES_PER_PLACEMENT: f64 = 72.0;

pub(crate) struct Terms {
    split: Split,
    plans: Vec<Plan>,
}

#[derive(Default)]
struct Scratch {
    workspace: Workspace,
    placements: Vec<Placement>,
    /// The batch whose odd rows are kept.
    batch: Option<usize>,
    odd_halves: Vec<Option<Half>>,
    cached_bytes: usize,
}

impl Terms {
    pub(crate) fn new(size: usize) -> Self {
        let split = Split::new(size);
        let plans = split.layers.iter().map(|layer| Plan::new(size, layer)).collect();
        Self { split, plans }
    }
}

impl Tasks for Terms {
    fn len(&self) -> usize {
        self.split.len()
    }

    fn counter<'a>(&'a self, run: &'a Run) -> Counter<'a> {
        let mut scratch = Scratch::default();
        Box::new(move |task| self.count(task, &mut scratch, run))
    }

    fn bytes_per_thread(&self) -> u64 {
        let most = self.plans.iter().map(Plan::most_placements).fold(0.0, f64::max);
        let half = (most * BYTES_PER_PLACEMENT) as u64;
        let table = self.plans.iter().map(Plan::table_len).max().unwrap_or(0) * size_of::<u32>();
        half + table as u64 + (MOST_CACHED_HALVES * half).min(CACHE_BYTES as u64)
    }
}

impl Terms {
    fn count(&self, task: usize, scratch: &mut Scratch, run: &Run) -> Result<u128, Limit> {
        let task = self.split.task(task);
        let plan = &self.plans[task.layer];
        let Scratch { workspace, placements, batch, odd_halves, cached_bytes } = scratch;
        if batch.replace(task.batch) != Some(task.batch) {
            *odd_halves = task.odd_rows.iter().map(|_| None).collect();
            *cached_bytes = 0;
        }
        let (mut even_half, mut sum) = (None, 0);
        for (odd_rows, kept) in task.odd_rows.iter().zip(odd_halves) {
            if plan.layer.row_weight(task.even_rows, odd_rows) == 0
                || !plan.has_room(task.even_rows, odd_rows)
            {
                continue;
            }
            let even = match &mut even_half {
                Some(half) => half,
                absent => absent.insert(Half::new(plan, task.even_rows, placements, run)?),
            };
            let odd = match kept.take() {
                Some(half) => {
                    *cached_bytes -= half.bytes();
                    half
                }
                None => Half::new(plan, odd_rows, placements, run)?,
            };
            sum += plan.term([(task.even_rows, even), (odd_rows, &odd)], workspace, run)?;
            if *cached_bytes + odd.bytes() <= CACHE_BYTES {
                *cached_bytes += odd.bytes();
                *kept = Some(odd);
            }
        }
        Ok(sum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Estimating makes a quarter of each layer that has room, and a quarter checks its queens.
    #[test]
    fn no_board_needs_more_queens_in_a_quarter_than_the_counters_allow() {
        let bytes: Vec<_> =
            (0..=MAX_SIZE).map(|size| Terms::new(size).bytes_per_thread()).collect();
        assert!(
            bytes[16] < 10_000_000
                && bytes[20] < 100_000_000
                && bytes[24] < 1_000_000_000
                && bytes[MAX_SIZE] > 1_000_000_000,
            "{bytes:?}"
        );
    }
}
