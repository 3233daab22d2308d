//! The solutions whose white queens are on given rows: White times Black, over all columns.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::bitsets::{Bitsets, LANE_BITS, LANES, Vector};
use super::columns::Groups;
use super::kernel::{Kernel, dot};
use super::lines::Lines;
use super::plan::Plan;
use super::probes::Probes;
use super::quarter::{Placement, Quarter};
use super::split::Choice;
use crate::Limit;
use crate::monitor::Effort;
use crate::run::Run;

/// About how many probes are tried between two looks at the limits.
const STRETCH: usize = 1 << 22;

/// The placements on the rows of one parity. Each colour has one quarter there.
#[derive(Debug)]
pub(super) struct Half {
    /// The quarter with even columns: White's on even rows, and Black's on odd rows.
    probes: Probes,
    bitsets: Bitsets,
}

impl Half {
    pub(super) fn bytes(&self) -> usize {
        self.probes.bytes() + self.bitsets.bytes()
    }
}

/// A thread's memory for terms.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    kernel: Kernel,
    placements: Vec<Placement>,
    counts: [Vec<Vector>; 2],
    runs: Vec<Range<usize>>,
}

impl Plan {
    /// Lists the placements when White has `rows`, and Black the others of that parity.
    pub(super) fn half(
        &self,
        rows: &Choice,
        workspace: &mut Workspace,
        run: &Run,
    ) -> Result<Half, Limit> {
        let placements = &mut workspace.placements;
        let list = |column_parity: u8, columns: &[Choice], placements: &mut Vec<Placement>| {
            let is_white = rows.lines.parity == column_parity;
            let own = |white: Lines| if is_white { white } else { white.complement() };
            let quarter = Quarter::new(self.size, own(rows.lines), column_parity);
            quarter.list(placements, run)?;
            let groups = Groups::new(quarter.columns, columns.iter().map(|set| own(set.lines)));
            Ok((quarter, groups))
        };
        let (quarter, groups) = list(0, &self.layer.even_columns, placements)?;
        let probes = Probes::new(quarter, placements, &groups);
        let (quarter, groups) = list(1, &self.layer.odd_columns, placements)?;
        Ok(Half { probes, bitsets: Bitsets::new(self.size, &quarter, placements, &groups) })
    }

    /// The weighted term of the even and the odd rows.
    pub(super) fn term(
        &self,
        halves: [(&Choice, &Half); 2],
        workspace: &mut Workspace,
        run: &Run,
    ) -> Result<u128, Limit> {
        run.check()?;
        let sum =
            dispatch!(run.level, simd => self.sum_over_columns(simd, halves, workspace, run))?;
        Ok(u128::from(self.layer.row_weight(halves[0].0, halves[1].0)) * sum)
    }

    #[inline(always)]
    fn sum_over_columns<S: Simd>(
        &self,
        simd: S,
        [(even_rows, even), (odd_rows, odd)]: [(&Choice, &Half); 2],
        Workspace { kernel, counts, runs, .. }: &mut Workspace,
        run: &Run,
    ) -> Result<u128, Limit> {
        let layer = &*self.layer;
        let (white, black) = ((&even.probes, &odd.bitsets), (&odd.probes, &even.bitsets));
        let (crowded, sparse) = if self.white_is_crowded { (white, black) } else { (black, white) };
        let weights = layer.even_columns.iter().map(|set| layer.even_column_weight(even_rows, set));
        let weights: Vec<u32> = weights.take_while(|&weight| weight > 0).collect();
        counts.iter_mut().for_each(|counts| counts.resize(weights.len(), Vector::default()));
        let [sparse_counts, crowded_counts] = counts;
        // A lane gains at most 32 for each probe of a group, and a group has at most 11! probes.
        let safe_slices = u32::MAX as usize / LANE_BITS / crowded.0.longest.max(1);
        let slices_at_once = safe_slices.min(2 * STRETCH.div_ceil(crowded.0.keys.len()));

        let (mut sum, effort) = (0, &mut Effort::default());
        for (band, sets) in layer.odd_columns.chunks(LANES).enumerate() {
            let mut lane_weights = Vector::default();
            for (weight, set) in lane_weights.0.iter_mut().zip(sets) {
                *weight = layer.odd_column_weight(even_rows, set);
            }
            if lane_weights.0[0] == 0 {
                break;
            }
            self.find_room([even_rows, odd_rows], band, weights.len(), runs);
            if runs.is_empty() {
                continue;
            }
            // The sparse colour has at most seven queens a quarter, and 4 * 7! * 7! is under 2^27.
            let stride = sparse.1.stride;
            effort.nodes += kernel.join(
                simd,
                sparse.0,
                runs,
                sparse.1.band(band).chunks(stride),
                sparse_counts,
            );
            for slices in crowded.1.band(band).chunks(slices_at_once * stride) {
                effort.nodes +=
                    kernel.join(simd, crowded.0, runs, slices.chunks(stride), crowded_counts);
                for groups in runs.iter().cloned() {
                    let factors = [&sparse_counts[groups.clone()], &crowded_counts[groups.clone()]];
                    sum += dot(simd, factors, &weights[groups], &lane_weights);
                }
                if effort.nodes >= STRETCH as u64 {
                    run.report(effort);
                    run.check()?;
                }
            }
        }
        run.report(effort);
        Ok(sum)
    }
}
