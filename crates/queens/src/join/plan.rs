//! What the terms of one layer have in common: which colour is crowded, and where it has room.

use std::ops::Range;
use std::sync::Arc;

use super::bitsets::LANES;
use super::lines::Lines;
use super::quarter::Quarter;
use super::room::{least_moment, moment};
use super::signatures::Signatures;
use super::split::{Choice, Layer};

/// The share of a colour's pairs that fit falls exponentially with the square of its queens over n. From this
/// ratio on, it is under one in a thousand, and finding each costs less than counting them in bulk.
const SIFTED_CROWDING: usize = 7;

#[derive(Debug)]
pub(super) struct Plan {
    pub(super) size: usize,
    pub(super) layer: Arc<Layer>,
    /// Whether White has more queens than Black. Only that colour can be short of diagonals.
    pub(super) white_is_crowded: bool,
    /// The crowded colour's signatures, if so few of its pairs fit that they are sifted out.
    pub(super) signatures: Option<Signatures>,
    least_moment: u32,
    /// The crowded colour's moment for each set of even columns, and its greatest in each band.
    even_moments: Vec<u32>,
    band_moments: Vec<u32>,
}

impl Plan {
    pub(super) fn new(size: usize, layer: &Arc<Layer>) -> Self {
        let white = 2 * layer.odd_rows[0].lines.len() + size % 2;
        let (crowd, white_is_crowded) = (white.max(size - white), 2 * white >= size);
        let is_sifted = crowd * crowd >= SIFTED_CROWDING * size;
        let mut plan = Self {
            size,
            layer: Arc::clone(layer),
            white_is_crowded,
            signatures: is_sifted.then(|| Signatures::new(size, usize::from(!white_is_crowded))),
            least_moment: least_moment(crowd),
            even_moments: Vec::new(),
            band_moments: Vec::new(),
        };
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

    /// The sets of odd columns, rounded up to whole bands.
    pub(super) fn table_width(&self) -> usize {
        self.band_moments.len() * LANES
    }

    /// The entries in the table of the sparse colour's counts, which only the sieve needs.
    pub(super) fn table_len(&self) -> usize {
        self.signatures.as_ref().map_or(0, |_| self.even_moments.len() * self.table_width())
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

    /// Replaces `runs` with the stretches of the first `groups` sets of even columns that have room,
    /// with these rows and some odd columns of `band`.
    pub(super) fn find_room(
        &self,
        rows: [&Choice; 2],
        band: usize,
        groups: usize,
        runs: &mut Vec<Range<usize>>,
    ) {
        let others = self.moment(rows[0]) + self.moment(rows[1]) + self.band_moments[band];
        let has_room = |moment: &u32| moment + others >= self.least_moment;
        runs.clear();
        let mut start = 0;
        for stretch in self.even_moments[..groups].chunk_by(|a, b| has_room(a) == has_room(b)) {
            runs.extend(has_room(&stretch[0]).then_some(start..start + stretch.len()));
            start += stretch.len();
        }
    }
}
