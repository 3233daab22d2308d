//! Counts the pairs of a probe and a bitset's placement that share no diagonal, 512 at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16, u64x8};

use super::bitsets::{LANES, Vector};
use super::probes::{BUNDLE, Probes};
use super::table::Table;

/// A thread's memory for joins.
#[derive(Debug, Default)]
pub(super) struct Kernel {
    tables: Vec<Table>,
    /// For each group, the pairs up to its end in the current slices, modulo 2^32.
    running: Vec<Vector>,
}

impl Kernel {
    /// Sets `counts[group]`, for each group in the `runs`, to its pairs with each lane of the
    /// `slices`. Those must fit 32 bits. Returns how often a probe met a slice.
    #[inline(always)]
    pub(super) fn join<'a, S: Simd>(
        &mut self,
        simd: S,
        probes: &Probes,
        runs: &[Range<usize>],
        mut slices: impl ExactSizeIterator<Item = &'a [Vector]>,
        counts: &mut [Vector],
    ) -> u64 {
        let bundles: usize =
            runs.iter().map(|run| probes.starts[run.end] - probes.starts[run.start]).sum();
        let tests = bundles as u64 * (BUNDLE * slices.len()) as u64;
        self.tables.resize_with(2, || Table::EMPTY);
        self.running.resize(counts.len(), Vector::default());
        runs.iter().for_each(|run| counts[run.clone()].fill(Vector::default()));
        while let Some(slice) = slices.next() {
            self.tables[0].fill(simd, probes, slice);
            // Two slices at a time share the reading of the keys.
            if let Some(slice) = slices.next() {
                self.tables[1].fill(simd, probes, slice);
                self.count::<S, 2>(simd, probes, runs, counts);
            } else {
                self.count::<S, 1>(simd, probes, runs, counts);
            }
        }
        tests
    }

    #[inline(always)]
    fn count<S: Simd, const SLICES: usize>(
        &mut self,
        simd: S,
        probes: &Probes,
        runs: &[Range<usize>],
        counts: &mut [Vector],
    ) {
        for run in runs {
            match probes.key_len() {
                1 => self.scan::<S, SLICES, 1>(simd, probes, run),
                2 => self.scan::<S, SLICES, 2>(simd, probes, run),
                3 => self.scan::<S, SLICES, 3>(simd, probes, run),
                4 => self.scan::<S, SLICES, 4>(simd, probes, run),
                5 => self.scan::<S, SLICES, 5>(simd, probes, run),
                _ => self.scan::<S, SLICES, 6>(simd, probes, run),
            }
            let mut before = u32x16::splat(simd, 0);
            for (count, running) in counts[run.clone()].iter_mut().zip(&self.running[run.clone()]) {
                let running = running.load(simd);
                (count.load(simd) + running - before).store_slice(&mut count.0);
                before = running;
            }
        }
    }

    /// Every bundle stores the running total for its group, so no branch depends on a group's size.
    #[inline(always)]
    fn scan<S: Simd, const SLICES: usize, const KEYS: usize>(
        &mut self,
        simd: S,
        probes: &Probes,
        run: &Range<usize>,
    ) {
        let tables: &[Table; SLICES] = self.tables.first_chunk().expect("each slice has a table");
        let bundles = probes.starts[run.start]..probes.starts[run.end];
        let keys = &probes.bundles::<KEYS>()[bundles.clone()];
        let (running, mut total) = (&mut self.running[..], u32x16::splat(simd, 0));
        for (bundle, &group) in keys.iter().zip(&probes.groups[bundles]) {
            let mut by_byte = u8x64::splat(simd, 0);
            for probe in bundle {
                for table in tables {
                    let fitting = table.fitting(simd, probe);
                    if const { S::u32s::LEN == LANES } {
                        total += fitting.count_ones();
                    } else {
                        by_byte += fitting.bitcast::<u8x64<S>>().count_ones();
                    }
                }
            }
            if const { S::u32s::LEN < LANES } {
                // Without an instruction for it, bytes are cheaper to count. This adds a lane's four.
                let by_byte = by_byte.bitcast::<u32x16<S>>();
                let halves = (by_byte + (by_byte >> 8)) & 0x00FF_00FF;
                total += (halves + (halves >> 16)) & 0xFFFF;
            }
            total.store_slice(&mut running[usize::from(group)].0);
        }
    }
}

/// The sum of `small * large * weight` over all groups and lanes, where the weight is the lesser of
/// the group's and the lane's. `small * weight` must be under 2^27, so that 32 products fit a word.
#[inline(always)]
pub(super) fn dot<S: Simd>(
    simd: S,
    [small, large]: [&[Vector]; 2],
    weights: &[u32],
    lane_weights: &Vector,
) -> u128 {
    const LOW: u64 = u32::MAX as u64;
    let (mut sum, lane_weights) = (0, lane_weights.load(simd));
    for ((small, large), weights) in small.chunks(16).zip(large.chunks(16)).zip(weights.chunks(16))
    {
        let mut by_lane = u64x8::splat(simd, 0);
        for ((small, large), &weight) in small.iter().zip(large).zip(weights) {
            let small: u64x8<S> = (small.load(simd) * lane_weights.min(weight)).bitcast();
            let large: u64x8<S> = large.load(simd).bitcast();
            by_lane += (small & LOW) * (large & LOW) + (small >> 32) * (large >> 32);
        }
        sum += by_lane.as_slice().iter().copied().map(u128::from).sum::<u128>();
    }
    sum
}

#[cfg(test)]
mod tests;
