//! Compact-table: the rows that are still possible as a reversible sparse bitset, and for each
//! value the rows that have it.

use std::sync::Arc;

use super::column::{self, Column};
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Outcome, State, Why, bits_between, ones};
use crate::propagators::Builder;

pub(super) fn install(builder: &mut Builder, columns: Arc<[Column]>) -> Outcome {
    let rows = columns[0].ranks.len();
    let words = rows.div_ceil(64);
    let full = |word: usize| bits_between(0, (rows - word * 64) as i64 - 1) as i64;
    let live = Live {
        words: builder.state.cells.add((0..words).map(full)),
        nonzero: (0..words as u32).collect(),
        count: builder.state.cells.add([words as i64]),
    };
    let sizes = builder.state.cells.add(columns.iter().map(|column| column.values.len() as i64));
    let entries = columns.iter().map(|column| {
        let residue =
            |rank| if column.supports.is_empty() { column.listed[rank as usize][0] } else { 0 };
        (0..column.values.len() as u32).map(|rank| Entry { rank, residue: residue(rank) }).collect()
    });
    let most_values = columns.iter().map(|column| column.values.len()).max().unwrap_or(0);
    builder.add(CompactTable {
        entries: entries.collect(),
        columns,
        live,
        sizes,
        mask: vec![0; words],
        witnesses: vec![0; most_values],
    })
}

/// The rows that are still possible.
#[derive(Clone)]
struct Live {
    words: Cell,
    /// Indices of words, of which the first `count` are those of the nonzero words.
    nonzero: Vec<u32>,
    count: Cell,
}

impl Live {
    #[inline]
    fn nonzero(&self, state: &State) -> &[u32] {
        &self.nonzero[..state.cells.get(self.count) as usize]
    }

    fn rows(&self, state: &State) -> impl Iterator<Item = usize> {
        self.nonzero(state).iter().flat_map(|&word| {
            ones(state.cells.get(self.words.nth(word as usize)) as u64)
                .map(move |bit| word as usize * 64 + bit)
        })
    }

    /// Whether fewer than `rows` rows are still possible.
    fn is_fewer(&self, state: &State, rows: usize) -> bool {
        let count = |&word: &u32| state.cells.get(self.words.nth(word as usize)).count_ones();
        let nonzero = self.nonzero(state);
        nonzero.len() < rows && (nonzero.iter().map(count).sum::<u32>() as usize) < rows
    }

    /// Moves the entries of `column` that have a row to the front, and returns their number.
    fn support_by_bitsets(&self, state: &State, column: &Column, entries: &mut [Entry]) -> usize {
        let (live, nonzero) =
            (state.cells.block(self.words, self.nonzero.len()), self.nonzero(state));
        partition(entries, |entry| {
            let rows = column.rows_with(entry.rank, live.len());
            let has_row = |word: &u32| live[*word as usize] as u64 & rows[*word as usize] != 0;
            has_row(&entry.residue) || entry.move_to(nonzero.iter().copied().find(has_row))
        })
    }

    /// Moves the entries that have a row to the front, for a column without bitsets, and returns
    /// their number. `witnesses` has room for a row of each value.
    fn support_by_lists(
        &self,
        state: &State,
        column: &Column,
        entries: &mut [Entry],
        witnesses: &mut [u32],
    ) -> usize {
        let live = state.cells.block(self.words, self.nonzero.len());
        let is_live = |row: &u32| live[*row as usize / 64] >> (row % 64) & 1 == 1;
        let supported = partition(entries, |entry| is_live(&entry.residue));
        let doubtful = &mut entries[supported..];
        if !self.is_fewer(state, doubtful.len() * column.rows_per_value()) {
            let last_row = |rank: u32| column.listed[rank as usize].iter().copied().rfind(is_live);
            return supported + partition(doubtful, |entry| entry.move_to(last_row(entry.rank)));
        }
        self.rows(state).for_each(|row| witnesses[column.ranks[row] as usize] = row as u32);
        let witness = |rank: u32| {
            Some(witnesses[rank as usize])
                .filter(|row| column.ranks[*row as usize] == rank && is_live(row))
        };
        supported + partition(doubtful, |entry| entry.move_to(witness(entry.rank)))
    }

    /// Keeps the rows in `mask(word)` of each word.
    #[inline]
    fn keep(&mut self, state: &mut State, mask: impl Fn(usize) -> u64) {
        let mut count = state.cells.get(self.count) as usize;
        for place in (0..count).rev() {
            let word = self.nonzero[place] as usize;
            let kept = state.cells.get(self.words.nth(word)) & mask(word) as i64;
            state.cells.update(self.words.nth(word), kept);
            if kept == 0 {
                count -= 1;
                self.nonzero.swap(place, count);
            }
        }
        state.cells.update(self.count, count as i64);
    }
}

#[derive(Clone, Copy)]
struct Entry {
    rank: u32,
    /// The word in which the value last had a row; in a column without bitsets, that row.
    residue: u32,
}

impl Entry {
    /// Takes the new `residue`, and returns whether there is one.
    #[inline]
    fn move_to(&mut self, residue: Option<u32>) -> bool {
        self.residue = residue.unwrap_or(self.residue);
        residue.is_some()
    }
}

#[derive(Clone)]
struct CompactTable {
    columns: Arc<[Column]>,
    live: Live,
    /// For each column its values, of which the first `sizes` were in the domain at the last run.
    entries: Vec<Vec<Entry>>,
    sizes: Cell,
    mask: Vec<u64>,
    /// Scratch: a row for each value of a column without bitsets.
    witnesses: Vec<u32>,
}

/// Moves the entries that fail `test` to the end, and returns the number of the others.
#[inline]
fn partition(entries: &mut [Entry], mut test: impl FnMut(&mut Entry) -> bool) -> usize {
    let mut size = entries.len();
    for place in (0..size).rev() {
        if !test(&mut entries[place]) {
            size -= 1;
            entries.swap(place, size);
        }
    }
    size
}

impl CompactTable {
    /// Drops the rows with a value that column `at` has lost.
    fn drop_rows(&mut self, state: &mut State, at: usize) {
        let (column, words) = (&self.columns[at], self.mask.len());
        let entries = &mut self.entries[at][..state.cells.get(self.sizes.nth(at)) as usize];
        state.extra_work += entries.len() as u64;
        let size = partition(entries, |entry| !state.holds(column.lacks(entry.rank)));
        state.cells.set(self.sizes.nth(at), size as i64);
        let (kept, lost) = entries.split_at(size);
        let by_loss = lost.len() <= kept.len();
        let (flip, ranks) = if by_loss { (u64::MAX, lost) } else { (0, kept) };
        let ranks = ranks.iter().map(|entry| entry.rank);
        self.live.nonzero(state).iter().for_each(|&word| self.mask[word as usize] = 0);
        let mut mark = |row: usize| self.mask[row / 64] |= 1 << (row % 64);
        if !column.supports.is_empty() {
            for rows in ranks.map(|rank| column.rows_with(rank, words)) {
                let nonzero = self.live.nonzero(state).iter().map(|&word| word as usize);
                nonzero.for_each(|word| self.mask[word] |= rows[word]);
            }
        } else if self.live.is_fewer(state, ranks.len() * column.rows_per_value()) {
            let is_lost = |row: usize| state.holds(column.lacks(column.ranks[row]));
            self.live.rows(state).filter(|&row| is_lost(row) == by_loss).for_each(mark);
        } else {
            ranks
                .flat_map(|rank| &column.listed[rank as usize])
                .for_each(|&row| mark(row as usize));
        }
        self.live.keep(state, |word| self.mask[word] ^ flip);
    }

    /// Removes the values of column `at` that are in no row.
    fn drop_values(&mut self, state: &mut State, at: usize) -> Outcome {
        let column = &self.columns[at];
        let entries = &mut self.entries[at][..state.cells.get(self.sizes.nth(at)) as usize];
        state.extra_work += entries.len() as u64;
        let size = if column.supports.is_empty() {
            self.live.support_by_lists(state, column, entries, &mut self.witnesses)
        } else {
            self.live.support_by_bitsets(state, column, entries)
        };
        state.cells.update(self.sizes.nth(at), size as i64);
        entries[size..]
            .iter()
            .try_for_each(|entry| state.enforce(column.lacks(entry.rank), |why| why.later(at)))
    }
}

impl Propagator for CompactTable {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        self.columns.iter().for_each(|column| subscriber.on_domain([&column.var.into()]));
        subscriber.costs(self.columns.len() * (self.mask.len() + 8));
        if self.mask.len() <= 16 { Priority::Linear } else { Priority::Slow }
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (mut changed, mut last_changed) = (0, 0);
        for at in 0..self.columns.len() {
            if state.slot(self.columns[at].var).size() != state.cells.get(self.sizes.nth(at)) as u64
            {
                self.drop_rows(state, at);
                (changed, last_changed) = (changed + 1, at);
            }
        }
        if self.live.nonzero(state).is_empty() {
            return state.fail(|why| why.later(self.columns.len()));
        }
        let mut open = 0;
        for at in 0..self.columns.len() {
            // A column's own losses take no row from the values that it keeps.
            if changed > usize::from(last_changed == at) && state.cells.get(self.sizes.nth(at)) > 1
            {
                self.drop_values(state, at)?;
            }
            open += usize::from(state.cells.get(self.sizes.nth(at)) > 1);
        }
        Ok(if open <= 1 { Progress::Entailed } else { Progress::Stable })
    }

    fn explain(&mut self, pruned: usize, atom: Atom, why: &mut Why) {
        column::explain(&self.columns, &mut self.mask, pruned, atom, why);
    }
}
