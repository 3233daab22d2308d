//! Eightfold symmetry, through the queens on the edge of the board.
//!
//! A solution has one queen on each side. A symmetry of the board maps the solutions with one
//! border onto those with another, so only one border of each class needs a search.

/// The queens on the four sides of a board. A queen in a corner stands on two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Border {
    /// The index of the last row and column.
    last: u8,
    /// The column of the queen in the top row.
    top: u8,
    bottom: u8,
    /// The row of the queen in the left column.
    left: u8,
    right: u8,
}

impl Border {
    /// One border of each class with the size of the class, for `size` from 2 to 32.
    pub(super) fn classes(size: usize) -> Vec<(Self, u8)> {
        let mut classes: Vec<_> = Self::all(size)
            .filter(|border| border.represents_its_class() && border.is_peaceful())
            .map(|border| (border, border.class_size()))
            .collect();
        // Neighbours cost alike. Scattered, any run of tasks is a fair sample of the whole, which
        // keeps the estimate of the time left steady. Checkpoints rely on this order, so it is that of
        // the classes, whichever member is searched.
        classes.sort_by_cached_key(|(border, _)| {
            border.images().map(Self::scattered_rank).into_iter().min()
        });
        classes
    }

    /// Every choice of a square on each side, peaceful or not.
    fn all(size: usize) -> impl Iterator<Item = Self> {
        let size = size as u8;
        let pairs = move || (0..size).flat_map(move |a| (0..size).map(move |b| (a, b)));
        pairs().flat_map(move |(top, bottom)| {
            pairs().map(move |(left, right)| Self { last: size - 1, top, bottom, left, right })
        })
    }

    /// A mask for each row that leaves only the solutions with this border.
    pub(super) fn allowed_squares(self) -> Vec<u32> {
        let mut allowed = vec![u32::MAX >> (31 - self.last); usize::from(self.last) + 1];
        for (row, column) in self.queens() {
            allowed[usize::from(row)] = 1 << column;
        }
        allowed
    }

    fn queens(self) -> [(u8, u8); 4] {
        [(0, self.top), (self.last, self.bottom), (self.left, 0), (self.right, self.last)]
    }

    fn is_peaceful(self) -> bool {
        let queens = self.queens();
        let at_peace = |a: (u8, u8), b: (u8, u8)| {
            let (rows, columns) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
            a == b || (rows != 0 && columns != 0 && rows != columns)
        };
        (1..4).all(|later| queens[..later].iter().all(|&queen| at_peace(queen, queens[later])))
    }

    fn represents_its_class(self) -> bool {
        self.images().iter().all(|image| image.preference() <= self.preference())
    }

    /// The member of a class with the greatest preference is searched. Trees are smallest with the
    /// bottom queen near a corner, and then with the side queens far from the top.
    fn preference(self) -> impl Ord {
        (self.bottom.max(self.last - self.bottom), self.left + self.right, self)
    }

    fn class_size(self) -> u8 {
        8 / self.images().iter().filter(|&&image| image == self).count() as u8
    }

    /// What each of the eight symmetries makes of this border.
    fn images(self) -> [Self; 8] {
        let mirrored = self.mirrored();
        let [a, b, c, d] = [self, mirrored, self.flipped(), mirrored.flipped()];
        [a, b, c, d, a.transposed(), b.transposed(), c.transposed(), d.transposed()]
    }

    /// Left and right exchanged.
    fn mirrored(self) -> Self {
        let Self { last, top, bottom, left, right } = self;
        Self { last, top: last - top, bottom: last - bottom, left: right, right: left }
    }

    /// Top and bottom exchanged.
    fn flipped(self) -> Self {
        self.transposed().mirrored().transposed()
    }

    /// Rows and columns exchanged.
    fn transposed(self) -> Self {
        let Self { last, top, bottom, left, right } = self;
        Self { last, top: left, bottom: right, left: top, right: bottom }
    }

    /// Fibonacci hashing. The factor is odd, so no two borders tie.
    fn scattered_rank(self) -> u32 {
        u32::from_le_bytes([self.top, self.bottom, self.left, self.right]).wrapping_mul(0x9E37_79B9)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classes_cover_every_border_once() {
        for size in [2, 3, 4, 5, 8, 19, 31, 32] {
            let peaceful = Border::all(size).filter(|border| border.is_peaceful()).count();
            let covered: usize = Border::classes(size).iter().map(|class| class.1 as usize).sum();
            assert_eq!(covered, peaceful, "n = {size}");
        }
    }
}
