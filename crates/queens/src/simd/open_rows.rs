//! A masked board, reduced to the rows that leave a choice.

/// A row with at least two allowed squares.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// Its place on the board. The rows in between are settled.
    pub(super) index: u32,
    pub(super) allowed: u32,
}

/// What is left to search once every forced queen is placed.
pub(super) struct OpenRows {
    /// From the top down. There is never just one, since the last queen is forced.
    pub(super) rows: Vec<Row>,
    /// The columns without a queen. The masks are shifted so that the first is bit 0.
    pub(super) vacant: u32,
}

impl OpenRows {
    /// `None` if the forced queens leave some row without a square.
    pub(super) fn new(allowed: &[u32]) -> Option<Self> {
        let mut vacant = u32::MAX.unbounded_shr(u32::BITS - allowed.len() as u32);
        let mut rows: Vec<_> = allowed
            .iter()
            .zip(0..)
            .map(|(mask, index)| Row { index, allowed: mask & vacant })
            .collect();

        while let Some(forced) = rows.iter().position(|row| row.allowed.count_ones() < 2) {
            let Row { index, allowed: queen } = rows.remove(forced);
            if queen == 0 {
                return None;
            }
            vacant ^= queen;
            for row in &mut rows {
                let distance = row.index.abs_diff(index);
                row.allowed &= !(queen | queen << distance | queen >> distance);
            }
        }

        let margin = vacant.trailing_zeros();
        for row in &mut rows {
            row.allowed >>= margin;
        }
        Some(Self { rows, vacant: vacant.unbounded_shr(margin) })
    }

    /// The side of the smallest square that holds the open rows and the vacant columns: the bits
    /// that a word needs for every mask and every shift.
    pub(super) fn span(&self) -> u32 {
        let ends = self.rows.first().zip(self.rows.last());
        let height = ends.map_or(0, |(first, last)| last.index - first.index + 1);
        height.max(u32::BITS - self.vacant.leading_zeros())
    }
}
