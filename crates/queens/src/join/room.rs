//! Ruling out rows and columns that leave one colour's queens too few diagonals.
//!
//! Measured from the centre, (x + y)² + (x - y)² = 2x² + 2y². So the rows and columns of some queens
//! fix how far out their diagonals lie. Queens near the centre cannot all have their own.

use super::lines::Lines;

/// The sum of the squared distances from the centre, in half squares.
pub(super) fn moment(size: usize, lines: Lines) -> u32 {
    lines.numbers().map(|line| (2 * line + 1).abs_diff(size).pow(2) as u32).sum()
}

/// The least that the moments of the rows and columns of so many queens of one colour add up to:
/// that of diagonals which are packed around the centre.
pub(super) fn least_moment(queens: usize) -> u32 {
    (4 * (queens.pow(3) - queens) / 3) as u32
}
