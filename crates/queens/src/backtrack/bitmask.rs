//! `bitmask`: three words give all the safe squares of a row at once.

use super::Attacks;

#[derive(Clone)]
pub(crate) struct Bitmask;

/// A row, with bit `c` of each word for column `c`.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    /// The columns without a queen.
    vacant: u64,
    /// The squares attacked along the diagonals that run down to the left.
    rising: u64,
    /// The squares attacked along the diagonals that run down to the right.
    falling: u64,
    /// The safe squares that have not been tried.
    untried: u64,
}

impl Attacks for Bitmask {
    /// A word with one bit set.
    type Square = u64;
    type Untried = Row;

    fn new(size: usize) -> (Self, Row) {
        let vacant = u64::MAX.unbounded_shr(u64::BITS - size as u32);
        (Self, Row { vacant, rising: 0, falling: 0, untried: vacant })
    }

    fn next_safe(&self, _: usize, row: &mut Row) -> Option<u64> {
        (row.untried != 0).then(|| {
            let square = row.untried & row.untried.wrapping_neg();
            row.untried ^= square;
            square
        })
    }

    fn place(&mut self, _: usize, queen: u64, row: &Row) -> Row {
        let vacant = row.vacant ^ queen;
        let rising = (row.rising | queen) >> 1;
        let falling = (row.falling | queen) << 1;
        Row { vacant, rising, falling, untried: vacant & !(rising | falling) }
    }

    fn column(square: u64) -> usize {
        square.trailing_zeros() as usize
    }
}
