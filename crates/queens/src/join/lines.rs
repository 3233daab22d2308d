//! Sets of rows or columns of one parity.

/// Some of the even, or of the odd, rows or columns of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lines {
    /// Bit `i` stands for line `2 * i + parity`.
    pub(super) bits: u16,
    pub(super) parity: u8,
    /// How many lines of this parity the board has.
    pub(super) available: u8,
}

impl Lines {
    /// Every set of `count` lines of `parity`, on a board of at most 32.
    pub(super) fn choices(size: usize, parity: u8, count: usize) -> impl Iterator<Item = Self> {
        let available = Self::available(size, parity) as u8;
        let sets = (0..1_u32 << available).filter(move |bits| bits.count_ones() as usize == count);
        sets.map(move |bits| Self { bits: bits as u16, parity, available })
    }

    pub(super) fn available(size: usize, parity: u8) -> usize {
        (size + 1 - usize::from(parity)) / 2
    }

    pub(super) fn len(self) -> usize {
        self.bits.count_ones() as usize
    }

    /// The lines' numbers on the board.
    pub(super) fn numbers(self) -> impl Iterator<Item = usize> + Clone {
        let places = (0..self.available).filter(move |place| self.bits >> place & 1 == 1);
        places.map(move |place| usize::from(2 * place + self.parity))
    }

    /// The other lines of this parity.
    pub(super) fn complement(self) -> Self {
        Self { bits: self.bits ^ ((1_u32 << self.available) - 1) as u16, ..self }
    }

    /// The same pattern, from the other end.
    pub(super) fn reversed(self) -> Self {
        let bits = u32::from(self.bits.reverse_bits()) >> (16 - self.available);
        Self { bits: bits as u16, ..self }
    }
}
