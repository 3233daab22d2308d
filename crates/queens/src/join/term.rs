//! The solutions whose white queens are on given rows: White times Black, over all columns.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Simd, dispatch};

use super::bitsets::{Bitsets, LANE_BITS, LANES, Vector};
use super::columns::Groups;
use super::kernel::{Kernel, dot};
use super::lines::Lines;
use super::probes::Probes;
use super::quarter::{Placement, Quarter};
use super::room::{least_moment, moment};
use super::split::{Choice, Layer};
use crate::StopReason;
use crate::monitor::Effort;
use crate::run::Run;

/// About how many probes are tried between two looks at the limits.
const STRETCH: usize = 1 << 22;

/// What the terms of one layer have in common.
#[derive(Debug)]
pub(super) struct Plan {
    size: usize,
    layer: Arc<Layer>,
    /// Whether White has more queens than Black. Only that colour can be short of diagonals.
    white_is_crowded: bool,
    least_moment: u32,
    /// The crowded colour's moment for each set of even columns, and its greatest in each band.
    even_moments: Vec<u32>,
    band_moments: Vec<u32>,
}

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
    pub(super) fn new(size: usize, layer: Arc<Layer>) -> Self {
        let white = 2 * layer.odd_rows[0].lines.len() + size % 2;
        let mut plan = Self {
            size,
            layer: Arc::clone(&layer),
            white_is_crowded: 2 * white >= size,
            least_moment: least_moment(white.max(size - white)),
            even_moments: Vec::new(),
            band_moments: Vec::new(),
        };
        // Black has the columns that White lacks, so both have a moment in the same way.
        plan.even_moments = layer.even_columns.iter().map(|set| plan.moment(set)).collect();
        plan.band_moments =
            layer.odd_columns.chunks(LANES).map(|band| plan.greatest_moment(band)).collect();
        plan
    }

    /// The lines that the crowded colour has, when White has `choice`.
    fn crowded(&self, choice: &Choice) -> Lines {
        if self.white_is_crowded { choice.lines } else { choice.lines.complement() }
    }

    fn moment(&self, choice: &Choice) -> u32 {
        moment(self.size, self.crowded(choice))
    }

    fn greatest_moment(&self, choices: &[Choice]) -> u32 {
        choices.iter().map(|choice| self.moment(choice)).max().unwrap_or(0)
    }

    /// Whether these rows leave the crowded colour enough diagonals, with some columns.
    pub(super) fn has_room(&self, even: &Choice, odd: &Choice) -> bool {
        let columns = [&self.even_moments, &self.band_moments].map(|moments| moments.iter().max());
        self.moment(even) + self.moment(odd) + columns.into_iter().flatten().sum::<u32>()
            >= self.least_moment
    }

    /// About the most placements that one quarter of this layer has.
    pub(super) fn most_placements(&self) -> f64 {
        let Layer { even_rows, odd_rows, .. } = &*self.layer;
        let [even, odd] =
            [even_rows, odd_rows].map(|rows| rows.iter().max_by_key(|set| self.moment(set)));
        let Some((even, odd)) = even.zip(odd).filter(|(even, odd)| self.has_room(even, odd)) else {
            return 0.0;
        };
        // Rows that are far apart attack each other least.
        let sample = [even_rows, odd_rows]
            .into_iter()
            .flat_map(|rows| rows.iter().rev().take(2))
            .chain([even, odd]);
        let estimates =
            sample.map(|rows| Quarter::new(self.size, self.crowded(rows), 0).estimate());
        estimates.fold(0.0, f64::max)
    }

    /// Lists the placements when White has `rows`, and Black the others of that parity.
    pub(super) fn half(
        &self,
        rows: &Choice,
        workspace: &mut Workspace,
        run: &Run,
    ) -> Result<Half, StopReason> {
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
    ) -> Result<u128, StopReason> {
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
    ) -> Result<u128, StopReason> {
        let layer = &*self.layer;
        let (white, black) = ((&even.probes, &odd.bitsets), (&odd.probes, &even.bitsets));
        let (crowded, sparse) = if self.white_is_crowded { (white, black) } else { (black, white) };
        let weights = layer.even_columns.iter().map(|set| layer.even_column_weight(even_rows, set));
        let weights: Vec<u32> = weights.take_while(|&weight| weight > 0).collect();
        counts.iter_mut().for_each(|counts| counts.resize(weights.len(), Vector::default()));
        let [sparse_counts, crowded_counts] = counts;
        // A lane gains at most 32 for each probe of a group, and a group has at most 11! probes.
        let safe_slices = u32::MAX as usize / LANE_BITS / crowded.0.longest.max(1);
        let slices_at_once = safe_slices.min(STRETCH.div_ceil(crowded.0.keys.len()));
        let row_moment = self.moment(even_rows) + self.moment(odd_rows);

        let (mut sum, effort) = (0, &mut Effort::default());
        for (band, sets) in layer.odd_columns.chunks(LANES).enumerate() {
            let mut lane_weights = Vector::default();
            lane_weights
                .0
                .iter_mut()
                .zip(sets)
                .for_each(|(weight, set)| *weight = layer.odd_column_weight(even_rows, set));
            if lane_weights.0[0] == 0 {
                break;
            }
            let lacking = self.least_moment.saturating_sub(row_moment + self.band_moments[band]);
            find_runs(&self.even_moments[..weights.len()], lacking, runs);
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

/// Replaces `runs` with the stretches of `moments` that reach `least`.
#[inline(always)]
fn find_runs(moments: &[u32], least: u32, runs: &mut Vec<Range<usize>>) {
    runs.clear();
    let mut start = 0;
    for stretch in moments.chunk_by(|&a, &b| (a >= least) == (b >= least)) {
        runs.extend((stretch[0] >= least).then_some(start..start + stretch.len()));
        start += stretch.len();
    }
}
