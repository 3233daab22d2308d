//! The numbered tasks of a count, and the weights that symmetry gives their terms.
//!
//! Checkpoints store a total for each task, so **nothing here may change**: another split needs
//! another name. What is tuned for speed lives in the other files.

use std::cmp::Ordering;
use std::sync::Arc;

use super::lines::Lines;

/// Orders sets of lines so that a set, its reversal and its complement tie. Sets that are close in
/// this order have about as many placements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    count: usize,
    /// The sum of the distances between the lines.
    extent: isize,
    pattern: u16,
}

impl Rank {
    pub(super) fn of(lines: Lines) -> Self {
        let rank = |lines: Lines| {
            // A line is added for each that lies before it, and subtracted for each after.
            let share = |(before, line): (usize, usize)| {
                ((2 * before + 1) as isize - lines.len() as isize) * line as isize
            };
            let extent = lines.numbers().enumerate().map(share).sum();
            Self { count: lines.len(), extent, pattern: lines.bits.max(lines.reversed().bits) }
        };
        rank(lines).max(rank(lines.complement()))
    }
}

/// Of two terms that a symmetry exchanges, the lesser stands for both. Equals stand for themselves.
fn stands_for(order: Ordering) -> u32 {
    match order {
        Ordering::Less => 2,
        Ordering::Equal => 1,
        Ordering::Greater => 0,
    }
}

/// A set of lines that the white queens may have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) lines: Lines,
    pub(super) rank: Rank,
    /// How many sets it stands for.
    pub(super) weight: u32,
}

/// The terms in which so many white queens are on even rows. Each list is in order of rank.
#[derive(Debug)]
pub(super) struct Layer {
    is_even_board: bool,
    pub(super) even_rows: Vec<Choice>,
    pub(super) odd_rows: Vec<Choice>,
    pub(super) even_columns: Vec<Choice>,
    pub(super) odd_columns: Vec<Choice>,
}

impl Layer {
    fn new(size: usize, on_even_rows: usize) -> Self {
        let is_even_board = size.is_multiple_of(2);
        let choices = |parity: u8, weigh: fn(Lines) -> u32| {
            let count = on_even_rows - usize::from(parity) * (size % 2);
            let choice = |lines| Choice { lines, rank: Rank::of(lines), weight: weigh(lines) };
            let mut choices: Vec<_> = Lines::choices(size, parity, count).map(choice).collect();
            choices.retain(|choice| choice.weight > 0);
            choices.sort_by_key(|choice| (choice.rank, choice.lines));
            choices
        };
        // A mirror exchanges the colours of an even board, and reverses the lines of an odd one.
        let or_complement = |set: Lines| {
            stands_for((set.complement().len(), set.complement()).cmp(&(set.len(), set)))
        };
        let or_reversal = |set: Lines| stands_for(set.cmp(&set.reversed()));
        Self {
            is_even_board,
            even_rows: choices(0, if is_even_board { or_complement } else { or_reversal }),
            odd_rows: choices(1, |_| 1),
            even_columns: choices(0, if is_even_board { |_| 1 } else { or_reversal }),
            odd_columns: choices(1, |_| 1),
        }
    }

    /// The weight of a choice of rows. A half turn exchanges an even board's even and odd rows.
    pub(super) fn row_weight(&self, even: &Choice, odd: &Choice) -> u32 {
        even.weight * if self.is_even_board { stands_for(odd.rank.cmp(&even.rank)) } else { 1 }
    }

    /// The weight of a choice of columns is the least of these two for its parts, which compare
    /// them with the even rows: transposing the board exchanges rows and columns. It is at most 4.
    pub(super) fn even_column_weight(&self, rows: &Choice, columns: &Choice) -> u32 {
        columns.weight * stands_for(columns.rank.cmp(&rows.rank))
    }

    pub(super) fn odd_column_weight(&self, rows: &Choice, columns: &Choice) -> u32 {
        if self.is_even_board { stands_for(columns.rank.cmp(&rows.rank)) } else { 4 }
    }

    /// The first sets of columns of `parity`, beyond which none has any weight with these `rows`.
    pub(super) fn weighty_columns(&self, rows: &Choice, parity: u8) -> &[Choice] {
        let sets = if parity == 0 { &self.even_columns } else { &self.odd_columns };
        let weight = if parity == 0 { Self::even_column_weight } else { Self::odd_column_weight };
        &sets[..sets.partition_point(|set| rows.lines.parity == 1 || weight(self, rows, set) > 0)]
    }
}

/// The tasks that share a layer and a block of its odd rows: one for each of the later even rows.
#[derive(Clone, Copy, Debug)]
struct Batch {
    layer: usize,
    first_odd: usize,
    first_even: usize,
    first_task: usize,
}

/// One set of even rows, with each of several sets of odd rows, and all columns.
pub(super) struct Task<'a> {
    /// Neighbouring tasks mostly have the same number here, and then the same odd rows.
    pub(super) batch: usize,
    pub(super) layer: usize,
    pub(super) even_rows: &'a Choice,
    pub(super) odd_rows: &'a [Choice],
}

#[derive(Debug)]
pub(super) struct Split {
    pub(super) layers: Vec<Arc<Layer>>,
    batches: Vec<Batch>,
    block: usize,
    len: usize,
}

impl Split {
    pub(super) fn new(size: usize) -> Self {
        let layers = size % 2..=Lines::available(size, 0);
        let layers: Vec<_> = layers.map(|count| Arc::new(Layer::new(size, count))).collect();
        // Larger boards have dearer terms, and a task should be cheap to lose.
        let block = match size {
            ..=24 => 32,
            25..=26 => 16,
            _ => 4,
        };
        let mut batches = Vec::new();
        for (number, layer) in layers.iter().enumerate() {
            for (first_odd, odd) in layer.odd_rows.iter().enumerate().step_by(block) {
                let first_even =
                    layer.even_rows.partition_point(|even| layer.row_weight(even, odd) == 0);
                if first_even < layer.even_rows.len() {
                    batches.push(Batch { layer: number, first_odd, first_even, first_task: 0 });
                }
            }
        }
        // Scattered by Fibonacci hashing, any long run of tasks is a fair sample of the whole.
        batches.sort_by_key(|batch| {
            ((batch.first_odd / block * layers.len() + batch.layer) as u32)
                .wrapping_mul(0x9E37_79B9)
        });
        let mut len = 0;
        for batch in &mut batches {
            batch.first_task = len;
            len += layers[batch.layer].even_rows.len() - batch.first_even;
        }
        Self { layers, batches, block, len }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn task(&self, number: usize) -> Task<'_> {
        let batch = self.batches.partition_point(|batch| batch.first_task <= number) - 1;
        let Batch { layer, first_odd, first_even, first_task } = self.batches[batch];
        let Layer { even_rows, odd_rows, .. } = &*self.layers[layer];
        // Cost rises with rank. Going up and then down again, it has no step to unbalance the shards.
        let (even_rows, stride) = (&even_rows[first_even..], 2 * (number - first_task));
        Task {
            batch,
            layer,
            even_rows: &even_rows[stride.min(2 * even_rows.len() - 1 - stride)],
            odd_rows: &odd_rows[first_odd..odd_rows.len().min(first_odd + self.block)],
        }
    }
}
