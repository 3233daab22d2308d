//! For every way to put queens on two of the probes' rows, the placements of a slice that fit them.
//!
//! A table stays in the first-level cache, and a probe then costs one load for every two queens.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::bitsets::{LANES, Vector};
use super::probes::{Key, Probes};

/// No key lies outside it, so none is checked, but only its beginning is ever touched. The extra
/// entries keep two tables in different cache sets.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Table([u32; Key::MAX as usize + 1 + 32 * LANES]);

impl Table {
    pub(super) const EMPTY: Self = Self([0; _]);

    /// The placements that share no diagonal with `probe`.
    #[inline(always)]
    pub(super) fn fitting<S: Simd, const KEYS: usize>(
        &self,
        simd: S,
        probe: &[Key; KEYS],
    ) -> u32x16<S> {
        let mut fitting = self.get(simd, probe[0]);
        for &key in &probe[1..] {
            fitting &= self.get(simd, key);
        }
        fitting
    }

    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, key: Key) -> u32x16<S> {
        u32x16::from_slice(simd, &self.0[usize::from(key)..][..LANES])
    }

    /// Writes the entries in the order that [`Probes::keys`] describes.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, probes: &Probes, slice: &[Vector]) {
        let (columns, everyone) = (probes.quarter.columns, slice[slice.len() - 1].load(simd));
        let mut entries = &mut self.0.as_chunks_mut::<LANES>().0[1..];
        everyone.store_slice(&mut entries[0]);
        let mut squares = [[everyone; 16]; 2];
        for rows in probes.quarter.rows.chunks(2) {
            for (&[rising, falling], squares) in rows.iter().zip(&mut squares) {
                let diagonals = slice[rising..][..columns].iter().zip(&slice[falling..][..columns]);
                for ((rising, falling), square) in diagonals.zip(squares) {
                    *square = everyone & !(rising.load(simd) | falling.load(simd));
                }
            }
            let firsts = if rows.len() == 2 { &squares[0][..columns] } else { &[everyone] };
            for &first in firsts {
                let own = entries.split_off_mut(..columns).expect("the table has room");
                for (&second, entry) in squares[rows.len() - 1].iter().zip(own) {
                    (first & second).store_slice(entry);
                }
            }
        }
    }
}
