//! The placements of queens on the squares whose row and column each have a given parity.

use super::lines::Lines;
use crate::Limit;
use crate::run::Run;

/// No quarter of a board up to 30 has more queens: see [`super::room`].
pub(super) const MAX_QUEENS: usize = 11;

/// A search of fewer rows is too short to look at the limits.
const UNCHECKED_ROWS: usize = 6;

/// A queen on each of some rows, none attacking another. Columns are counted within their parity.
/// The low 16 bits are their set, and each row's column follows in four bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement(u64);

impl Placement {
    pub(super) fn columns(self) -> u16 {
        self.0 as u16
    }

    pub(super) fn column(self, row: usize) -> usize {
        (self.0 >> (16 + 4 * row) & 15) as usize
    }

    fn with(self, row: usize, column: u32) -> Self {
        Self(self.0 | 1 << column | u64::from(column) << (16 + 4 * row))
    }
}

/// Some rows of one parity, and all the columns of one.
#[derive(Clone, Debug)]
pub(super) struct Quarter {
    /// For each row, the two diagonals through its first square. One colour has at most n each way,
    /// numbered from 0 and from n, and each step to the right leads to the next.
    pub(super) rows: Vec<[usize; 2]>,
    pub(super) columns: usize,
}

/// A placement of the first rows, with the diagonals that it uses.
#[derive(Clone, Copy, Default)]
struct Partial {
    placement: Placement,
    diagonals: u64,
}

impl Quarter {
    pub(super) fn new(size: usize, rows: Lines, column_parity: u8) -> Self {
        assert!(rows.len() <= MAX_QUEENS);
        let first = usize::from(column_parity);
        let diagonals = |row| [(row + first) / 2, size + (size - 1 - row + first) / 2];
        Self {
            rows: rows.numbers().map(diagonals).collect(),
            columns: Lines::available(size, column_parity),
        }
    }

    /// A bit for each diagonal that `placement` uses.
    pub(super) fn diagonals(&self, placement: Placement) -> u64 {
        let used = |(row, [rising, falling]): (usize, &[usize; 2])| {
            (1 << rising | 1 << falling) << placement.column(row)
        };
        self.rows.iter().enumerate().map(used).fold(0, |all, used: u64| all | used)
    }

    /// Replaces `placements` with all of this quarter's.
    pub(super) fn list(&self, placements: &mut Vec<Placement>, run: &Run) -> Result<(), Limit> {
        placements.clear();
        self.extend(0, Partial::default(), placements, run)
    }

    fn extend(
        &self,
        row: usize,
        partial: Partial,
        placements: &mut Vec<Placement>,
        run: &Run,
    ) -> Result<(), Limit> {
        match self.rows.len() - row {
            0 => placements.push(partial.placement),
            1 => placements.extend(self.children(row, partial).map(|child| child.placement)),
            left => {
                if left > UNCHECKED_ROWS {
                    run.check()?;
                }
                for child in self.children(row, partial) {
                    self.extend(row + 1, child, placements, run)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn children(
        &self,
        row: usize,
        Partial { placement, diagonals }: Partial,
    ) -> impl Iterator<Item = Partial> {
        let [rising, falling] = self.rows[row];
        let mut safe =
            !(placement.0 | diagonals >> rising | diagonals >> falling) & ((1 << self.columns) - 1);
        (0..safe.count_ones()).map(move |_| {
            let column = safe.trailing_zeros();
            safe &= safe - 1;
            Partial {
                placement: placement.with(row, column),
                diagonals: diagonals | (1 << rising | 1 << falling) << column,
            }
        })
    }

    /// About how many placements there are, from a fixed sample of paths (Knuth, 1975).
    pub(super) fn estimate(&self) -> f64 {
        const PATHS: u32 = 256;
        let mut random = 0_u64;
        let mut path = || {
            (0..self.rows.len()).try_fold((Partial::default(), 1.0), |(partial, weight), row| {
                random = random.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
                let choices = self.children(row, partial).count();
                let child =
                    self.children(row, partial).nth((random >> 40) as usize % choices.max(1))?;
                Some((child, weight * choices as f64))
            })
        };
        (0..PATHS).filter_map(|_| path()).map(|(_, weight)| weight).sum::<f64>() / f64::from(PATHS)
    }
}
