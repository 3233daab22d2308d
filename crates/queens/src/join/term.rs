//! The solutions whose white queens are on given rows: White times Black, over all columns.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::bitsets::{LANE_BITS, LANES, SLICE_BITS, Vector};
use super::half::Half;
use super::kernel::{Kernel, dot};
use super::plan::Plan;
use super::sieve::Sieve;
use super::split::Choice;
use crate::Limit;
use crate::monitor::Effort;
use crate::run::Run;

/// About how many probes are tried between two looks at the limits.
const STRETCH: usize = 1 << 22;

/// A thread's memory for terms.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    kernel: Kernel,
    sieve: Option<Box<Sieve>>,
    counts: [Vec<Vector>; 2],
    runs: Vec<Range<usize>>,
    /// For the sieve: the sparse colour's weighted counts, by set of even columns and then of odd ones.
    factors: Vec<u32>,
    effort: Effort,
}

/// Adds `nodes` to `effort`, and now and then looks at the limits.
#[inline]
fn spend(effort: &mut Effort, nodes: u64, run: &Run) -> Result<(), Limit> {
    effort.nodes += nodes;
    if effort.nodes < STRETCH as u64 {
        return Ok(());
    }
    run.report(effort);
    run.check()
}

impl Plan {
    /// The weighted term of the even and the odd rows.
    pub(super) fn term(
        &self,
        [(even_rows, even), (odd_rows, odd)]: [(&Choice, &Half); 2],
        workspace: &mut Workspace,
        run: &Run,
    ) -> Result<u128, Limit> {
        run.check()?;
        let (rows, crowded) =
            ([even_rows, odd_rows], if self.white_is_crowded { [even, odd] } else { [odd, even] });
        let mut sum = dispatch!(run.level, simd => self.join(simd, rows, crowded, workspace, run))?;
        if self.signatures.is_some() {
            sum = dispatch!(run.level, simd => self.sift(simd, crowded, workspace, run))?;
        }
        run.report(&mut workspace.effort);
        Ok(u128::from(self.layer.row_weight(even_rows, odd_rows)) * sum)
    }

    /// The sum over all columns, or else the factors for the sieve. The crowded colour has the probes of the
    /// first half and the bitsets of the second.
    #[inline(always)]
    fn join<S: Simd>(
        &self,
        simd: S,
        rows: [&Choice; 2],
        [first, second]: [&Half; 2],
        Workspace { kernel, counts, runs, factors, effort, .. }: &mut Workspace,
        run: &Run,
    ) -> Result<u128, Limit> {
        let layer = &*self.layer;
        let (crowded, sparse) =
            ((&first.probes, &second.bitsets), (&second.probes, &first.bitsets));
        let weights = Vec::from_iter(
            layer
                .weighty_columns(rows[0], 0)
                .iter()
                .map(|set| layer.even_column_weight(rows[0], set)),
        );
        counts.iter_mut().for_each(|counts| counts.resize(weights.len(), Vector::default()));
        let [sparse_counts, crowded_counts] = counts;
        factors.clear();
        factors.resize(self.table_len(), 0);
        // A lane gains at most 32 for each probe of a group, and a group has at most 11! probes.
        let safe_slices = u32::MAX as usize / LANE_BITS / crowded.0.longest.max(1);
        let slices_at_once = safe_slices.min(2 * STRETCH.div_ceil(crowded.0.keys.len().max(1)));

        let mut sum = 0;
        for (band, sets) in layer.weighty_columns(rows[0], 1).chunks(LANES).enumerate() {
            let mut lane_weights = Vector::default();
            for (weight, set) in lane_weights.0.iter_mut().zip(sets) {
                *weight = layer.odd_column_weight(rows[0], set);
            }
            self.find_room(rows, band, weights.len(), runs);
            if runs.is_empty() {
                continue;
            }
            // The sparse colour has at most seven queens a quarter, and 4 * 7! * 7! is under 2^27.
            let stride = sparse.1.stride;
            spend(
                effort,
                kernel.join(
                    simd,
                    sparse.0,
                    runs,
                    sparse.1.band(band).chunks(stride),
                    sparse_counts,
                ),
                run,
            )?;
            if self.signatures.is_some() {
                let factors = &mut factors[band * LANES..];
                for group in runs.iter().cloned().flatten() {
                    let weight = lane_weights.load(simd).min(weights[group]);
                    (sparse_counts[group].load(simd) * weight)
                        .store_slice(&mut factors[group * self.table_width()..][..LANES]);
                }
                continue;
            }
            for slices in crowded.1.band(band).chunks(slices_at_once * stride) {
                spend(
                    effort,
                    kernel.join(simd, crowded.0, runs, slices.chunks(stride), crowded_counts),
                    run,
                )?;
                for groups in runs.iter().cloned() {
                    let factors = [&sparse_counts[groups.clone()], &crowded_counts[groups.clone()]];
                    sum += dot(simd, factors, &weights[groups], &lane_weights);
                }
            }
        }
        Ok(sum)
    }

    /// The sum of the factors, once for each placement of the crowded colour.
    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        simd: S,
        [first, second]: [&Half; 2],
        Workspace { sieve, factors, effort, .. }: &mut Workspace,
        run: &Run,
    ) -> Result<u128, Limit> {
        let (mut sum, width, sieve) = (0, self.table_width(), sieve.get_or_insert_default());
        let (factors, even_columns) = (&factors[..], &first.labels.columns[..]);
        let slices = second.labels.columns.chunks(SLICE_BITS).zip(&second.labels.common);
        for (slice, (odd_columns, &common)) in slices.enumerate() {
            let factor = move |probe: usize, bit: usize| {
                factors[usize::from(even_columns[probe]) * width + usize::from(odd_columns[bit])]
            };
            let (found, nodes) =
                sieve.sum(simd, &first.probes, (second.bitsets.band(slice), common), factor);
            sum += found;
            spend(effort, nodes, run)?;
        }
        Ok(sum)
    }
}
