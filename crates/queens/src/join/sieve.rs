//! The join for a colour so crowded that hardly a pair fits: it finds those pairs one by one.
//!
//! No lane then needs to hold one set of columns, so the quarters are arranged by their
//! [signatures](super::signatures), and most pairs are never looked at.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::bitsets::{LANE_BITS, LANES, Vector};
use super::probes::{BUNDLE, Probes};
use super::table::Table;

/// The probes that are sifted at a time. A word has a bit for each.
const BATCH: usize = u64::BITS as usize;

/// A thread's memory for sifting.
#[derive(Debug)]
pub(super) struct Sieve {
    table: Table,
    /// For each probe of a batch, the placements that fit it and have not been taken yet.
    fitting: [Vector; BATCH],
}

impl Default for Sieve {
    fn default() -> Self {
        Self { table: Table::EMPTY, fitting: [Vector::default(); _] }
    }
}

impl Sieve {
    /// The sum of `worth(probe, bit)` over the pairs of a probe and a bit of `slice` that fit. All of the
    /// slice's signatures have the bits `common`. It also returns how many probes have met the slice.
    #[inline(always)]
    pub(super) fn sum<S: Simd>(
        &mut self,
        simd: S,
        probes: &Probes,
        (slice, common): (&[Vector], usize),
        worth: impl Fn(usize, usize) -> u32,
    ) -> (u128, u64) {
        self.table.fill(simd, probes, slice);
        let signatures = probes.starts.len() - 1;
        let run = 1 << (common | signatures).trailing_zeros();
        let (mut sum, mut tests) = (0, 0);
        for first in (0..signatures).step_by(run).filter(|first| first & common == 0) {
            let (start, end) = (probes.starts[first], probes.starts[first + run]);
            tests += ((end - start) * BUNDLE) as u64;
            for start in (start..end).step_by(BATCH / BUNDLE) {
                let bundles = start..end.min(start + BATCH / BUNDLE);
                let mut left = match probes.key_len() {
                    1 => self.sift::<S, 1>(simd, probes, bundles),
                    2 => self.sift::<S, 2>(simd, probes, bundles),
                    3 => self.sift::<S, 3>(simd, probes, bundles),
                    4 => self.sift::<S, 4>(simd, probes, bundles),
                    5 => self.sift::<S, 5>(simd, probes, bundles),
                    _ => self.sift::<S, 6>(simd, probes, bundles),
                };
                // Each round takes one pair of every probe that has one, so few branches depend on their number.
                while left != 0 {
                    let (mut round, mut part) = (std::mem::take(&mut left), 0);
                    while round != 0 {
                        let probe = round.trailing_zeros() as usize;
                        let (bit, has_more) = take_first(simd, &mut self.fitting[probe]);
                        part += u64::from(worth(start * BUNDLE + probe, bit));
                        left |= u64::from(has_more) << probe;
                        round &= round - 1;
                    }
                    sum += u128::from(part);
                }
            }
        }
        (sum, tests)
    }

    /// Returns a bit for each probe that fits any placement. No address depends on that, since a load would
    /// have to wait for it.
    #[inline(always)]
    fn sift<S: Simd, const KEYS: usize>(
        &mut self,
        simd: S,
        probes: &Probes,
        bundles: Range<usize>,
    ) -> u64 {
        let mut found = 0;
        let rooms = self.fitting.as_chunks_mut::<BUNDLE>().0;
        for (bundle, room) in probes.bundles::<KEYS>()[bundles].iter().zip(rooms).rev() {
            for (probe, room) in bundle.iter().zip(room).rev() {
                let fitting = self.table.fitting(simd, probe);
                fitting.store_slice(&mut room.0);
                found = 2 * found + u64::from(is_any(fitting));
            }
        }
        found
    }
}

#[inline(always)]
fn is_any<S: Simd>(bits: u32x16<S>) -> bool {
    let (low, high) = bits.split();
    (low | high).simd_eq(0).any_false()
}

/// Clears the first bit of `vector`, and returns its place and whether there is another.
#[inline(always)]
fn take_first<S: Simd>(simd: S, vector: &mut Vector) -> (usize, bool) {
    let bits = vector.load(simd);
    let lane = bits.simd_eq(0).to_bitmask().trailing_ones() as usize % LANES;
    let bit = lane * LANE_BITS + vector.0[lane].trailing_zeros() as usize % LANE_BITS;
    let rest = bits & (bits - UNITS[lane].load(simd));
    rest.store_slice(&mut vector.0);
    (bit, is_any(rest))
}

/// For each lane, a vector with a one there.
static UNITS: [Vector; LANES] = {
    let (mut units, mut lane) = ([Vector([0; _]); _], 0);
    while lane < LANES {
        units[lane].0[lane] = 1;
        lane += 1;
    }
    units
};
