//! A quarter's placements, transposed: the side of a join that is tested 512 at a time.
//!
//! Each of a vector's lanes holds placements of one group. Sixteen neighbouring groups make a
//! band, which has as many slices of 512 bits as its largest group needs.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::groups::Groups;
use super::quarter::Quarter;

pub(super) const LANES: usize = 16;
pub(super) const LANE_BITS: usize = u32::BITS as usize;
pub(super) const SLICE_BITS: usize = LANES * LANE_BITS;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Vector(pub(super) [u32; LANES]);

impl Vector {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        u32x16::from_slice(simd, &self.0)
    }
}

#[derive(Debug)]
pub(super) struct Bitsets {
    /// For each slice: for each diagonal the placements that use it, and last, all its placements.
    vectors: Vec<Vector>,
    /// The vectors of one slice.
    pub(super) stride: usize,
    /// The first slice of each band, and the end.
    starts: Vec<usize>,
}

impl Bitsets {
    pub(super) fn new(size: usize, quarter: &Quarter, groups: &Groups) -> Self {
        let mut starts = vec![0];
        for sizes in groups.sizes.chunks(LANES) {
            let slices = sizes.iter().max().map_or(0, |largest| largest.div_ceil(LANE_BITS));
            starts.push(starts[starts.len() - 1] + slices);
        }
        let stride = 2 * size + 1;
        let mut vectors = vec![Vector::default(); starts[starts.len() - 1] * stride];
        let mut filled = vec![0; groups.sizes.len()];
        for &(placement, group) in &groups.members {
            let slice = starts[group / LANES] + filled[group] / LANE_BITS;
            let (slice, bit) =
                (&mut vectors[slice * stride..][..stride], 1 << (filled[group] % LANE_BITS));
            let mut mark = |vector: usize| slice[vector].0[group % LANES] |= bit;
            for (row, diagonals) in quarter.rows.iter().enumerate() {
                diagonals.iter().for_each(|first| mark(first + placement.column(row)));
            }
            mark(stride - 1);
            filled[group] += 1;
        }
        Self { vectors, stride, starts }
    }

    /// The slices of a band.
    pub(super) fn band(&self, band: usize) -> &[Vector] {
        &self.vectors[self.starts[band] * self.stride..self.starts[band + 1] * self.stride]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.vectors[..])
    }
}
